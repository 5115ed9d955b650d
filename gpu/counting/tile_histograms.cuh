/* The offset policies of the stable passes: a tile's run follows the same bucket's runs of all
 * earlier tiles. tile_sorter.cuh describes the policy interface. */
#pragma once

#include "gpu/counting/block_rank.cuh"

namespace sl {

/* Enqueues the upsweep and the scan, whose results prescanned_offset_policy reads. If they store
 * bucket indices, those replace pass.keys. Set `is_dependent_launch` only if the downsweep calls
 * wait_for_previous_kernel before any read. */
cudaError_t launch_histogram_and_scan(sl_tile_pass &pass, bool is_dependent_launch,
                                      cudaStream_t stream);

/* Computes each run's global offset from its bucket's total and the bucket's count in earlier
 * tiles. */
struct stable_offset_policy {
    static constexpr bool CAN_SPILL = false;
    uint64_t bucket_totals[BUCKETS_PER_THREAD] = {}, tile_prefixes[BUCKETS_PER_THREAD] = {};

    __device__ bool compute_offsets(const sl_tile_pass &pass, uint32_t tile,
                                    bucket_run (&runs)[BUCKETS_PER_THREAD]) {
        scan_buckets(pass, runs, bucket_totals);
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++) {
            runs[i].global_offset = bucket_totals[i] + tile_prefixes[i];
            if (tile == 0)
                write_offsets(pass, get_thread_bucket(i), bucket_totals[i]);
        }
        return true;
    }
};

/* Reads the totals and prefixes that the upsweep and the scan computed. */
struct prescanned_offset_policy : stable_offset_policy {
    __device__ void exchange_counts(const sl_tile_pass & /*pass*/, uint32_t /*tile*/,
                                    const bucket_run * /*runs*/) const {}

    __device__ void prefetch_counts(const sl_tile_pass &pass, uint32_t tile) {
        wait_for_previous_kernel();
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++) {
            const uint32_t bucket = get_thread_bucket(i);
            if (bucket >= pass.bucket_count)
                continue;
            bucket_totals[i] = pass.bucket_totals[bucket];
            tile_prefixes[i] = pass.group_histograms[uint64_t(bucket) * pass.group_count +
                                                     tile / SL_GPU_TILES_PER_GROUP] +
                               pass.tile_histograms[uint64_t(tile) * pass.bucket_count + bucket];
        }
    }
};

} // namespace sl
