/* The upsweep and the scan of a stable pass: a digit histogram per tile, then an exclusive scan of
 * each bucket's counts over the tiles. */
#include "gpu/counting/tile_histograms.cuh"

namespace sl {
namespace {

/* Adds the key's digit to `histogram`, and returns its bucket index. */
template <typename Key>
__device__ auto count_key(const sl_tile_pass &pass, Key bits, uint32_t *histogram) {
    const auto bucket_index = compute_bucket_index(pass.keys.bucket_map, bits);
    atomicAdd(&histogram[uint32_t(bucket_index >> pass.digit_shift) & pass.digit_mask], 1);
    return bucket_index;
}

template <typename Key, unsigned THREADS_PER_TILE, bool IS_ALIGNED>
__device__ void count_strided_keys(const sl_tile_pass &pass, uint64_t tile_offset,
                                   uint32_t valid_count, uint32_t *histogram) {
    constexpr unsigned LOADS_IN_FLIGHT = 8;
    const char *keys = pass.keys.data + tile_offset * pass.keys.stride;
    for (uint32_t base = threadIdx.x % THREADS_PER_TILE; base < valid_count;
         base += LOADS_IN_FLIGHT * THREADS_PER_TILE) {
        Key bits[LOADS_IN_FLIGHT];
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++) {
            const char *key =
                keys + min(base + i * THREADS_PER_TILE, valid_count - 1) * pass.keys.stride;
            bits[i] = load_key<Key>(key, IS_ALIGNED);
        }
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++)
            if (base + i * THREADS_PER_TILE < valid_count)
                bits[i] = Key(count_key(pass, bits[i], histogram));
        if (!pass.bucket_indices)
            continue;
        dispatch_key_type(pass.bucket_index_size, [&](auto key_tag) {
            using BucketIndex = decltype(key_tag);
            BucketIndex *bucket_indices =
                reinterpret_cast<BucketIndex *>(pass.bucket_indices) + tile_offset + base;
#pragma unroll
            for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++)
                if (base + i * THREADS_PER_TILE < valid_count)
                    bucket_indices[i * THREADS_PER_TILE] = BucketIndex(bits[i]);
        });
    }
}

/* Counts a contiguous aligned array of keys with 16-byte loads. Stores bucket indices only for
 * 4-byte keys, one byte each. */
template <typename Key, unsigned THREADS_PER_TILE>
__device__ void count_keys_vectorized(const sl_tile_pass &pass, uint64_t tile_offset,
                                      uint32_t valid_count, uint32_t *histogram) {
    constexpr unsigned LOADS_IN_FLIGHT = 4, VECTOR_LENGTH = sizeof(uint4) / sizeof(Key);
    const uint4 *key_vectors =
        reinterpret_cast<const uint4 *>(pass.keys.data) + tile_offset / VECTOR_LENGTH;
    for (uint32_t base = threadIdx.x % THREADS_PER_TILE; base < valid_count / VECTOR_LENGTH;
         base += LOADS_IN_FLIGHT * THREADS_PER_TILE) {
        uint4 loaded_vectors[LOADS_IN_FLIGHT];
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++)
            loaded_vectors[i] =
                key_vectors[min(base + i * THREADS_PER_TILE, valid_count / VECTOR_LENGTH - 1)];
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++) {
            if (base + i * THREADS_PER_TILE >= valid_count / VECTOR_LENGTH)
                break;
            Key keys[VECTOR_LENGTH];
            memcpy(keys, &loaded_vectors[i], sizeof keys);
            uint32_t bucket_indices = 0;
#pragma unroll
            for (unsigned k = 0; k < VECTOR_LENGTH; k++)
                bucket_indices |= uint32_t(count_key(pass, keys[k], histogram)) << k % 4 * 8;
            if (sizeof(Key) == 4 && pass.bucket_indices)
                reinterpret_cast<uint32_t *>(pass.bucket_indices +
                                             tile_offset)[base + i * THREADS_PER_TILE] =
                    bucket_indices;
        }
    }
}

/* The upsweep: one block per group of tiles. Groups are processed in reverse order, so that the
 * tiles that the downsweep reads first are still in L2. */
template <typename Key, unsigned THREADS_PER_TILE>
__global__ __launch_bounds__(SL_GPU_TILES_PER_GROUP *THREADS_PER_TILE) void compute_tile_histograms(
    const __grid_constant__ sl_tile_pass pass) {
    wait_for_previous_kernel();
    trigger_dependent_launch();
    auto *histograms = reinterpret_cast<uint32_t *>(get_shared_memory());
    const unsigned local_tile = threadIdx.x / THREADS_PER_TILE;
    uint32_t *tile_histogram = histograms + local_tile * pass.bucket_count;
    for (uint32_t bucket = threadIdx.x % THREADS_PER_TILE; bucket < pass.bucket_count;
         bucket += THREADS_PER_TILE)
        tile_histogram[bucket] = 0;
    __syncthreads();

    const uint64_t group = gridDim.x - 1 - blockIdx.x;
    const uint64_t tile_offset =
        (group * SL_GPU_TILES_PER_GROUP + local_tile) * pass.records_per_tile;
    const auto valid_count = uint32_t(
        tile_offset < pass.count ? sl_min(pass.records_per_tile, pass.count - tile_offset) : 0);
    const bool can_vectorize =
        pass.keys.stride == sizeof(Key) &&
        (uintptr_t(pass.keys.data) | (tile_offset | valid_count) * sizeof(Key)) % 16 == 0;
    if (can_vectorize &&
        (!pass.bucket_indices || (sizeof(Key) == 4 && pass.bucket_index_size == 1)))
        count_keys_vectorized<Key, THREADS_PER_TILE>(pass, tile_offset, valid_count,
                                                     tile_histogram);
    else if (pass.keys.is_aligned)
        count_strided_keys<Key, THREADS_PER_TILE, true>(pass, tile_offset, valid_count,
                                                        tile_histogram);
    else
        count_strided_keys<Key, THREADS_PER_TILE, false>(pass, tile_offset, valid_count,
                                                         tile_histogram);
    __syncthreads();

    for (uint32_t bucket = threadIdx.x; bucket < pass.bucket_count; bucket += blockDim.x) {
        uint32_t prefix_sum = 0;
        for (unsigned tile = 0; tile < SL_GPU_TILES_PER_GROUP; tile++) {
            pass.tile_histograms[(group * SL_GPU_TILES_PER_GROUP + tile) * pass.bucket_count +
                                 bucket] = uint16_t(prefix_sum);
            prefix_sum += histograms[tile * pass.bucket_count + bucket];
        }
        pass.group_histograms[uint64_t(bucket) * pass.group_count + group] = prefix_sum;
    }
}

constexpr unsigned SCAN_ITEMS = 5, SMALL_BLOCK_THREADS = 128, LARGE_BLOCK_THREADS = 1024;

static_assert(uint64_t(LARGE_BLOCK_THREADS) * SCAN_ITEMS * SL_GPU_TILES_PER_GROUP * UINT16_MAX <=
                  UINT32_MAX,
              "the counts of one scan iteration must sum in 32 bits");
static_assert(SL_GPU_TILES_PER_GROUP * SL_GPU_MAX_TILE_BUCKETS * sizeof(uint32_t) <=
              SL_GPU_DEFAULT_SHARED_BYTES);

/* The scan: one block per bucket. */
template <unsigned SCAN_THREADS>
__global__ __launch_bounds__(SCAN_THREADS) void scan_group_histograms(
    const __grid_constant__ sl_tile_pass pass) {
    using block_scan = cub::BlockScan<uint32_t, SCAN_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename block_scan::TempStorage storage;
    /* Waiting before the trigger lets the downsweep read the upsweep's output before its wait. */
    wait_for_previous_kernel();
    trigger_dependent_launch();
    uint64_t *group_counts = pass.group_histograms + uint64_t(blockIdx.x) * pass.group_count;
    uint64_t total = 0;
    for (uint32_t base = 0; base < pass.group_count; base += SCAN_THREADS * SCAN_ITEMS) {
        const uint32_t first_group = base + threadIdx.x * SCAN_ITEMS;
        uint32_t items[SCAN_ITEMS], sum = 0;
        for (unsigned i = 0; i < SCAN_ITEMS; i++)
            items[i] =
                first_group + i < pass.group_count ? uint32_t(group_counts[first_group + i]) : 0;
        block_scan(storage).ExclusiveSum(items, items, sum);
        for (unsigned i = 0; i < SCAN_ITEMS; i++)
            if (first_group + i < pass.group_count)
                group_counts[first_group + i] = total + items[i];
        total += sum;
        __syncthreads();
    }
    if (threadIdx.x > 0)
        return;
    pass.bucket_totals[blockIdx.x] = total;
    if (blockIdx.x == 0 && pass.key_check.bad_index)
        *pass.key_check.bad_index = SORTLAB_NO_BAD_INDEX;
}

} // namespace

cudaError_t launch_histogram_and_scan(sl_tile_pass &pass, bool is_dependent_launch,
                                      cudaStream_t stream) {
    sl_assert_valid_pass(&pass);
    assert(!pass.bucket_indices || sl_get_bit_length(pass.keys.bucket_map.out_of_range_index) <=
                                       8 * pass.bucket_index_size);
    const bool uses_large_blocks = pass.group_count < SL_GPU_TARGET_TILE_COUNT &&
                                   pass.records_per_tile > SL_GPU_LARGE_TILE_RECORDS;
    const unsigned thread_count = uses_large_blocks ? LARGE_BLOCK_THREADS : BLOCK_THREADS;
    const auto histogram_kernel =
        dispatch_key_type(pass.keys.bucket_map.key_size, [&](auto key_tag) {
            return uses_large_blocks
                       ? &compute_tile_histograms<decltype(key_tag),
                                                  LARGE_BLOCK_THREADS / SL_GPU_TILES_PER_GROUP>
                       : &compute_tile_histograms<decltype(key_tag),
                                                  BLOCK_THREADS / SL_GPU_TILES_PER_GROUP>;
        });
    const size_t counter_bytes = SL_GPU_TILES_PER_GROUP * pass.bucket_count * sizeof(uint32_t);
    if (is_dependent_launch)
        SL_RETURN_IF_FAILED(launch_dependent_kernel(histogram_kernel, pass.group_count,
                                                    thread_count, counter_bytes, stream, pass));
    else
        SL_RETURN_IF_FAILED(launch_kernel(histogram_kernel, pass.group_count, thread_count,
                                          counter_bytes, stream, pass));
    const bool uses_small_scan = pass.group_count <= SMALL_BLOCK_THREADS * SCAN_ITEMS;
    SL_RETURN_IF_FAILED(launch_dependent_kernel(
        uses_small_scan ? scan_group_histograms<SMALL_BLOCK_THREADS>
                        : scan_group_histograms<LARGE_BLOCK_THREADS>,
        pass.bucket_count, uses_small_scan ? SMALL_BLOCK_THREADS : LARGE_BLOCK_THREADS, 0, stream,
        pass));
    if (pass.bucket_indices) {
        pass.keys = sl_make_bucket_index_keys(pass.bucket_indices, pass.bucket_index_size);
        pass.has_embedded_keys = false;
    }
    return cudaSuccess;
}

} // namespace sl
