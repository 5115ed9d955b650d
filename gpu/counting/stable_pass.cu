/* A stable counting-sort pass over records. A large input takes three kernels: upsweep (tile
 * histograms), scan and downsweep (rank and scatter). A small input takes one cooperative kernel,
 * whose blocks keep their tiles in shared memory across a grid-wide barrier. */
#include "gpu/counting/tile_histograms.cuh"
#include "gpu/counting/tile_sorter.cuh"

#include <cooperative_groups.h>

namespace sl {
namespace {

/* Each block publishes its histogram and, after a grid-wide barrier, reduces those of all tiles. */
struct cooperative_offset_policy : stable_offset_policy {
    uint32_t
        *partial_sums; /* [bucket][0]: in earlier tiles; [bucket][1]: in the remaining tiles. */

    __device__ explicit cooperative_offset_policy(const tile_layout &layout)
        : partial_sums(
              reinterpret_cast<uint32_t *>(get_shared_memory() + layout.partial_sums_offset)) {}

    __device__ void prefetch_counts(const sl_tile_pass &pass, uint32_t tile) const {
        for (uint32_t i = threadIdx.x; i < 2 * pass.bucket_count; i += BLOCK_THREADS)
            partial_sums[i] = 0;
        if (tile == 0 && threadIdx.x == 0 && pass.key_check.bad_index)
            *pass.key_check.bad_index = SORTLAB_NO_BAD_INDEX;
    }

    /* For each bucket, threads_per_bucket threads each sum a strided subset of the tiles. */
    __device__ void reduce_tile_histograms(const sl_tile_pass &pass, uint32_t tile) const {
        const uint32_t threads_per_bucket = max(BLOCK_THREADS / pass.bucket_count, 1U);
        for (uint32_t task = threadIdx.x; task < threads_per_bucket * pass.bucket_count;
             task += BLOCK_THREADS) {
            const uint32_t bucket = task % pass.bucket_count;
            uint32_t prefix_sum = 0, suffix_sum = 0;
#pragma unroll 8
            for (uint32_t other_tile = task / pass.bucket_count; other_tile < pass.tile_count;
                 other_tile += threads_per_bucket) {
                const uint32_t count =
                    __ldcg(&pass.tile_histograms[other_tile * pass.bucket_count + bucket]);
                prefix_sum += other_tile < tile ? count : 0;
                suffix_sum += other_tile < tile ? 0 : count;
            }
            atomicAdd(&partial_sums[2 * bucket], prefix_sum);
            atomicAdd(&partial_sums[2 * bucket + 1], suffix_sum);
        }
    }

    __device__ void exchange_counts(const sl_tile_pass &pass, uint32_t tile,
                                    const bucket_run *runs) {
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
            if (get_thread_bucket(i) < pass.bucket_count)
                pass.tile_histograms[tile * pass.bucket_count + get_thread_bucket(i)] =
                    uint16_t(runs[i].count);
        cooperative_groups::this_grid().sync();
        reduce_tile_histograms(pass, tile);
        __syncthreads();
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
            if (get_thread_bucket(i) < pass.bucket_count) {
                tile_prefixes[i] = partial_sums[2 * get_thread_bucket(i)];
                bucket_totals[i] = tile_prefixes[i] + partial_sums[2 * get_thread_bucket(i) + 1];
            }
    }
};

template <typename Unit>
SL_TILE_KERNEL void sort_tiles_prescanned(const __grid_constant__ sl_tile_pass pass,
                                          const __grid_constant__ tile_layout layout) {
    tile_sorter<Unit>{pass, layout, blockIdx.x}.sort_tile(prescanned_offset_policy{});
}

template <typename Unit>
SL_TILE_KERNEL void sort_tiles_cooperative(const __grid_constant__ sl_tile_pass pass,
                                           const __grid_constant__ tile_layout layout) {
    tile_sorter<Unit>{pass, layout, blockIdx.x}.sort_tile(cooperative_offset_policy{layout});
}

template <typename Unit>
cudaError_t count_resident_blocks(size_t shared_bytes, uint32_t *block_count) {
    int device = 0, supports_cooperative_launch = 0, multiprocessor_count = 0,
        blocks_per_multiprocessor = 0;
    SL_RETURN_IF_FAILED(cudaGetDevice(&device));
    SL_RETURN_IF_FAILED(
        cudaDeviceGetAttribute(&supports_cooperative_launch, cudaDevAttrCooperativeLaunch, device));
    SL_RETURN_IF_FAILED(
        cudaDeviceGetAttribute(&multiprocessor_count, cudaDevAttrMultiProcessorCount, device));
    SL_RETURN_IF_FAILED(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks_per_multiprocessor, sort_tiles_cooperative<Unit>, BLOCK_THREADS, shared_bytes));
    *block_count = supports_cooperative_launch
                       ? uint32_t(blocks_per_multiprocessor * multiprocessor_count)
                       : 0;
    return cudaSuccess;
}

template <typename Unit> cudaError_t launch_stable_pass(sl_tile_pass pass, cudaStream_t stream) {
    tile_layout layout(pass, sizeof(Unit));
    uint32_t resident_block_count = 0;
    if (uint64_t(pass.tile_count) * pass.bucket_count <= SL_GPU_MAX_COOPERATIVE_COUNTERS)
        SL_RETURN_IF_FAILED(count_resident_blocks<Unit>(layout.total_bytes, &resident_block_count));
    if (pass.tile_count <= resident_block_count) {
        void *arguments[] = {&pass, &layout};
        return cudaLaunchCooperativeKernel(
            reinterpret_cast<const void *>(sort_tiles_cooperative<Unit>), pass.tile_count,
            BLOCK_THREADS, arguments, layout.total_bytes, stream);
    }

    SL_RETURN_IF_FAILED(launch_histogram_and_scan(pass, false, stream));
    layout = tile_layout(pass, sizeof(Unit));
    return launch_dependent_kernel(sort_tiles_prescanned<Unit>, pass.tile_count, BLOCK_THREADS,
                                   layout.total_bytes, stream, pass, layout);
}

} // namespace
} // namespace sl

cudaError_t sl_launch_stable_pass(const sl_tile_pass *pass, cudaStream_t stream) {
    return sl::dispatch_unit_type(
        pass->record_size, pass->records, pass->records_out,
        [&](auto unit) { return sl::launch_stable_pass<decltype(unit)>(*pass, stream); });
}
