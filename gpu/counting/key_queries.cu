/* Kernels that only read keys: a binary search for bucket offsets, and a min-max reduction. */
#include "gpu/counting/common.cuh"

namespace sl {
namespace {

constexpr unsigned BLOCK_THREADS = 256, MAX_REDUCTION_BLOCKS = 1024;

/* One binary search per bucket. Adjacent threads probe mostly the same keys, so their loads
 * coalesce. */
__global__ void search_bucket_offsets(const __grid_constant__ sl_device_keys sorted_keys,
                                      uint64_t count, uint64_t *offsets, uint64_t offset_count) {
    const uint64_t bucket = uint64_t(blockIdx.x) * BLOCK_THREADS + threadIdx.x;
    if (bucket >= offset_count)
        return;
    uint64_t low = 0, high = count;
    while (low < high) {
        const uint64_t middle = (low + high) / 2;
        if (load_bucket_index(sorted_keys, middle) < bucket)
            low = middle + 1;
        else
            high = middle;
    }
    offsets[bucket] = low;
}

__global__ void reduce_min_max(const __grid_constant__ sl_device_keys keys, uint64_t count,
                               unsigned long long *min_max) {
    uint64_t maxima[2] = {}; /* Of ~bucket_index and of bucket_index. */
#pragma unroll 4
    for (uint64_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < count;
         i += gridDim.x * BLOCK_THREADS) {
        const uint64_t bucket_index = load_bucket_index(keys, i);
        maxima[0] = sl_max(maxima[0], ~bucket_index);
        maxima[1] = sl_max(maxima[1], bucket_index);
    }
    for (unsigned bound = 0; bound < 2; bound++) {
        for (int distance = WARP_THREADS / 2; distance; distance /= 2)
            maxima[bound] =
                sl_max(maxima[bound], __shfl_xor_sync(FULL_WARP_MASK, maxima[bound], distance));
        if (threadIdx.x % WARP_THREADS == 0)
            atomicMax(&min_max[bound], maxima[bound]);
    }
}

} // namespace
} // namespace sl

cudaError_t sl_launch_offset_search(sl_device_keys sorted_keys, uint64_t count, uint64_t *offsets,
                                    uint64_t offset_count, cudaStream_t stream) {
    if (offset_count == 0)
        return cudaSuccess;
    assert(offsets && sorted_keys.data);
    return sl::launch_kernel(
        sl::search_bucket_offsets, sl::compute_block_count(offset_count, sl::BLOCK_THREADS),
        sl::BLOCK_THREADS, 0, stream, sorted_keys, count, offsets, offset_count);
}

cudaError_t sl_launch_min_max(sl_device_keys keys, uint64_t count, uint64_t *min_max,
                              cudaStream_t stream) {
    assert(count > 0);
    SL_RETURN_IF_FAILED(cudaMemsetAsync(min_max, 0, 2 * sizeof *min_max, stream));
    const auto block_count = unsigned(
        sl_min(sl::compute_block_count(count, sl::BLOCK_THREADS), sl::MAX_REDUCTION_BLOCKS));
    return sl::launch_kernel(sl::reduce_min_max, block_count, sl::BLOCK_THREADS, 0, stream, keys,
                             count, reinterpret_cast<unsigned long long *>(min_max));
}
