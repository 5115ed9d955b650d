/* An unstable counting sort that reads the records once, with a sampled histogram instead of an
 * upsweep.
 *
 * The sample gives each bucket an estimated range that lies inside its actual range with high
 * probability. Each tile reserves space in the estimated ranges with atomicAdd, and writes what
 * does not fit to a spill buffer. The reservations sum to the exact counts, so a fix-up kernel can
 * copy the spills into the gaps between the estimated ranges. If the estimate failed, that kernel
 * sorts the tiles again with the exact counts. */
#include "gpu/counting/tile_sorter.cuh"

namespace sl {
namespace {

constexpr unsigned SAMPLES_PER_THREAD = 2, FIXUP_BLOCKS = 768;

static_assert(SL_MAX_SAMPLED_BUCKETS <=
              std::extent_v<decltype(sl_bucket_counters::estimated_counts)>);
static_assert(SL_MAX_SAMPLED_BUCKETS <= BLOCK_THREADS, "the kernels use one thread per bucket");

__global__ __launch_bounds__(BLOCK_THREADS) void compute_sample_histogram(
    const __grid_constant__ sl_tile_pass pass) {
    __shared__ uint32_t histogram[SL_MAX_SAMPLED_BUCKETS];
    if (threadIdx.x < pass.bucket_count)
        histogram[threadIdx.x] = 0;
    __syncthreads();
    const uint64_t sample_count = pass.count / pass.sample_stride;
    const uint64_t first_sample =
        (uint64_t(blockIdx.x) * BLOCK_THREADS + threadIdx.x) * SAMPLES_PER_THREAD;
    uint64_t bucket_indices[SAMPLES_PER_THREAD];
    for (unsigned i = 0; i < SAMPLES_PER_THREAD; i++)
        bucket_indices[i] = load_bucket_index(
            pass.keys, sl_compute_sample_position(pass.sample_stride,
                                                  sl_min(first_sample + i, sample_count - 1)));
    for (unsigned i = 0; i < SAMPLES_PER_THREAD; i++)
        if (first_sample + i < sample_count)
            atomicAdd(&histogram[bucket_indices[i]], 1);
    __syncthreads();
    if (threadIdx.x < pass.bucket_count)
        atomicAdd(&pass.bucket_counters->estimated_counts[threadIdx.x],
                  histogram[threadIdx.x] * pass.sample_stride);
    if (first_sample == 0 && pass.key_check.bad_index)
        *pass.key_check.bad_index = SORTLAB_NO_BAD_INDEX;
}

struct bucket_range {
    uint64_t start, count;
};

__device__ bucket_range compute_bucket_range(const unsigned long long *histogram, uint32_t bucket) {
    bucket_range range = {0, histogram[bucket]};
    for (uint32_t previous_bucket = 0; previous_bucket < bucket; previous_bucket++)
        range.start += histogram[previous_bucket];
    return range;
}

/* The bucket's range according to the sample, narrowed by sample_margin at both ends. */
__device__ bucket_range estimate_bucket_range(const sl_tile_pass &pass, uint32_t bucket) {
    const bucket_range estimate =
        compute_bucket_range(pass.bucket_counters->estimated_counts, bucket);
    if (estimate.count <= 2 * pass.sample_margin)
        return {0, 0};
    return {estimate.start + pass.sample_margin, estimate.count - 2 * pass.sample_margin};
}

__device__ char *get_spill_buffer(const sl_tile_pass &pass, uint32_t bucket) {
    return pass.spill_buffer + bucket * pass.spill_capacity * pass.record_size;
}

/* Whether a spill buffer overflowed, or an estimated range is not inside the actual range. All
 * threads of the block must call it. */
__device__ bool has_estimate_failed(const sl_tile_pass &pass) {
    bool estimate_failed = false;
    if (threadIdx.x < pass.bucket_count) {
        const bucket_range estimated_range = estimate_bucket_range(pass, threadIdx.x),
                           actual_range = compute_bucket_range(
                               pass.bucket_counters->reserved_counts, threadIdx.x);
        estimate_failed = actual_range.count > estimated_range.count + pass.spill_capacity ||
                          (estimated_range.count && (estimated_range.start < actual_range.start ||
                                                     estimated_range.start + estimated_range.count >
                                                         actual_range.start + actual_range.count));
    }
    return __syncthreads_or(estimate_failed);
}

/* Reserves each run's output range with atomicAdd: in the estimated ranges, or in the actual ranges
 * if IS_RETRY. */
template <bool IS_RETRY> struct atomic_offset_policy {
    static constexpr bool CAN_SPILL = true;
    bucket_range bucket_ranges[BUCKETS_PER_THREAD] = {};

    __device__ void prefetch_counts(const sl_tile_pass &pass, uint32_t /*tile*/) {
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
            if (get_thread_bucket(i) < pass.bucket_count)
                bucket_ranges[i] = IS_RETRY
                                       ? compute_bucket_range(pass.bucket_counters->reserved_counts,
                                                              get_thread_bucket(i))
                                       : estimate_bucket_range(pass, get_thread_bucket(i));
    }

    __device__ void exchange_counts(const sl_tile_pass & /*pass*/, uint32_t /*tile*/,
                                    const bucket_run * /*runs*/) const {}

    __device__ bool compute_offsets(const sl_tile_pass &pass, uint32_t /*tile*/,
                                    bucket_run (&runs)[BUCKETS_PER_THREAD]) const {
        unsigned long long *reserved_counts =
            IS_RETRY ? pass.bucket_counters->retry_counts : pass.bucket_counters->reserved_counts;
        uint64_t reserved_offsets[BUCKETS_PER_THREAD] = {}, unused_totals[BUCKETS_PER_THREAD] = {};
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
            if (runs[i].count)
                reserved_offsets[i] =
                    atomicAdd(&reserved_counts[get_thread_bucket(i)], runs[i].count);
        scan_buckets(pass, runs, unused_totals);
        bool has_capacity = true;
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++) {
            const uint64_t remaining_capacity =
                bucket_ranges[i].count - sl_min(reserved_offsets[i], bucket_ranges[i].count);
            runs[i].global_offset = bucket_ranges[i].start + reserved_offsets[i];
            runs[i].direct_count = uint32_t(sl_min(remaining_capacity, runs[i].count));
            const uint64_t spill_offset =
                reserved_offsets[i] - sl_min(reserved_offsets[i], bucket_ranges[i].count);
            runs[i].spill_address =
                get_spill_buffer(pass, get_thread_bucket(i)) + spill_offset * pass.record_size;
            has_capacity &=
                spill_offset + runs[i].count - runs[i].direct_count <= pass.spill_capacity;
        }
        /* On overflow the estimate has failed, and only the reserved counts are used. */
        return has_capacity;
    }
};

template <typename Unit>
SL_TILE_KERNEL void sort_tiles_atomic(const __grid_constant__ sl_tile_pass pass,
                                      const __grid_constant__ tile_layout layout) {
    tile_sorter<Unit>{pass, layout, blockIdx.x}.sort_tile(atomic_offset_policy<false>{});
}

template <typename Unit> __device__ void copy_spills(const sl_tile_pass &pass) {
    __shared__ bucket_range estimated_ranges[SL_MAX_SAMPLED_BUCKETS],
        actual_ranges[SL_MAX_SAMPLED_BUCKETS];
    if (threadIdx.x < pass.bucket_count) {
        estimated_ranges[threadIdx.x] = estimate_bucket_range(pass, threadIdx.x);
        actual_ranges[threadIdx.x] =
            compute_bucket_range(pass.bucket_counters->reserved_counts, threadIdx.x);
    }
    __syncthreads();
    const uint64_t units_per_record = pass.record_size / sizeof(Unit);
    for (uint32_t bucket = 0; bucket < pass.bucket_count; bucket++) {
        const bucket_range estimated_range = estimated_ranges[bucket],
                           actual_range = actual_ranges[bucket];
        const Unit *__restrict__ source =
            reinterpret_cast<const Unit *>(get_spill_buffer(pass, bucket));
        Unit *__restrict__ destination =
            reinterpret_cast<Unit *>(pass.records_out) + actual_range.start * units_per_record;
        const uint64_t leading_unit_count =
            (estimated_range.start - actual_range.start) * units_per_record;
#pragma unroll 4
        for (uint64_t unit = blockIdx.x * BLOCK_THREADS + threadIdx.x;
             unit < (actual_range.count - estimated_range.count) * units_per_record;
             unit += gridDim.x * BLOCK_THREADS)
            destination[unit + (unit < leading_unit_count
                                    ? 0
                                    : estimated_range.count * units_per_record)] = source[unit];
    }
}

template <typename Unit>
SL_TILE_KERNEL void fix_up_buckets(const __grid_constant__ sl_tile_pass pass,
                                   const __grid_constant__ tile_layout layout) {
    if (blockIdx.x == 0 && threadIdx.x < pass.bucket_count)
        write_offsets(
            pass, threadIdx.x,
            compute_bucket_range(pass.bucket_counters->reserved_counts, threadIdx.x).start);
    if (!has_estimate_failed(pass)) {
        copy_spills<Unit>(pass);
        return;
    }
    for (uint32_t tile = blockIdx.x; tile < pass.tile_count; tile += gridDim.x) {
        tile_sorter<Unit>{pass, layout, tile}.sort_tile(atomic_offset_policy<true>{});
        __syncthreads();
    }
}

template <typename Unit>
cudaError_t launch_sampled_pass(const sl_tile_pass &pass, cudaStream_t stream) {
    const tile_layout layout(pass, sizeof(Unit));
    const uint64_t sample_count = pass.count / pass.sample_stride;
    SL_RETURN_IF_FAILED(
        cudaMemsetAsync(pass.bucket_counters, 0, sizeof *pass.bucket_counters, stream));
    SL_RETURN_IF_FAILED(
        launch_kernel(compute_sample_histogram,
                      compute_block_count(sample_count, BLOCK_THREADS * SAMPLES_PER_THREAD),
                      BLOCK_THREADS, 0, stream, pass));
    SL_RETURN_IF_FAILED(launch_kernel(sort_tiles_atomic<Unit>, pass.tile_count, BLOCK_THREADS,
                                      layout.total_bytes, stream, pass, layout));
    return launch_kernel(fix_up_buckets<Unit>, FIXUP_BLOCKS, BLOCK_THREADS, layout.total_bytes,
                         stream, pass, layout);
}

} // namespace
} // namespace sl

cudaError_t sl_launch_sampled_pass(const sl_tile_pass *pass, cudaStream_t stream) {
    assert(pass->bucket_count <= SL_MAX_SAMPLED_BUCKETS && pass->digit_shift == 0);
    assert(pass->has_embedded_keys && !pass->keys_out && !pass->bucket_indices);
    assert(pass->sample_stride > 0 && pass->sample_stride <= pass->count);
    assert(pass->bucket_counters && pass->spill_buffer);
    return sl::dispatch_unit_type(
        pass->record_size, pass->records, pass->records_out,
        [&](auto unit) { return sl::launch_sampled_pass<decltype(unit)>(*pass, stream); });
}
