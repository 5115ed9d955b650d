/* Computes a fingerprint on the GPU: a grid-stride loop, a warp reduction and atomic additions. */
#include "compare/harness/fingerprint.h"

#include <cuda_runtime.h>

namespace {

constexpr unsigned BLOCK_THREADS = 256, MAX_BLOCKS = 1024;

__device__ void accumulate_warp_sum(uint64_t *total, uint64_t lane_sum) {
    for (int distance = 16; distance; distance /= 2)
        lane_sum += __shfl_xor_sync(0xFFFFFFFF, lane_sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(total), lane_sum);
}

__global__ void compute_fingerprint(sl_record_layout layout, const char *records, uint64_t count,
                                    sl_fingerprint *totals) {
    sl_fingerprint thread_sums = {};
    for (uint64_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < count;
         i += gridDim.x * BLOCK_THREADS)
        sl_fingerprint_add_records(&thread_sums, &layout, records, i, i + 1);
    accumulate_warp_sum(&totals->multiset_hash, thread_sums.multiset_hash);
    accumulate_warp_sum(&totals->sequence_hash, thread_sums.sequence_hash);
    accumulate_warp_sum(&totals->descent_count, thread_sums.descent_count);
}

} // namespace

int sl_compute_fingerprint_on_gpu(const sl_record_layout *layout, const char *records,
                                  uint64_t count, sl_fingerprint *fingerprint) {
    cudaMemsetAsync(fingerprint, 0, sizeof *fingerprint);
    compute_fingerprint<<<unsigned(sl_min(count / BLOCK_THREADS + 1, MAX_BLOCKS)), BLOCK_THREADS>>>(
        *layout, records, count, fingerprint);
    return cudaGetLastError();
}
