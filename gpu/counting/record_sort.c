/* The algorithms that move whole records in each pass: stable counting sort, sampled counting sort
 * and LSD radix sort. */
#include "gpu/counting/record_sort.h"

#include <assert.h>

static_assert((1 << SL_GPU_TILE_DIGIT_BITS) + 1 <= SL_GPU_MAX_TILE_BUCKETS,
              "a tile must have a bucket for each digit value and for out-of-range keys");

/* Excludes the out-of-range bucket, which adds one value to the last digit instead of adding a
 * digit. */
static unsigned count_bucket_index_bits(const sl_request *request) {
    return (unsigned)sl_max(sl_get_bit_length(request->bucket_map.out_of_range_index - 1), 1);
}

unsigned sl_gpu_count_digits(const sl_request *request) {
    return 1 + (count_bucket_index_bits(request) - 1) / SL_GPU_TILE_DIGIT_BITS;
}

static uint32_t compute_max_tile_records(const sl_request *request, uint32_t bucket_count) {
    /* These must match tile_layout in tile_sorter.cuh. */
    enum { SHARED_BYTES_PER_BUCKET = 32, SHARED_BYTES_PER_RECORD = 4 };
    assert(sl_max(request->element_size, request->in.key_stride) <= SL_GPU_MAX_TILED_RECORD_SIZE);
    const uint64_t staged_record_size =
        request->element_size + (request->has_separate_keys ? request->in.key_stride : 0);
    const uint64_t target_record_count =
        SL_GPU_TILE_BYTES / sl_max(request->element_size, request->in.key_stride);
    const uint64_t max_record_count =
        sl_min(sl_min(target_record_count, SL_GPU_MAX_TILE_RECORDS),
               (SL_GPU_DEFAULT_SHARED_BYTES - bucket_count * SHARED_BYTES_PER_BUCKET) /
                   (staged_record_size + SHARED_BYTES_PER_RECORD));
    const uint64_t granularity =
        max_record_count >= SL_GPU_TILE_THREADS / 2 ? SL_GPU_TILE_THREADS / 2 : 4;
    return (uint32_t)(max_record_count / granularity * granularity);
}

/* Creates a pass over records for a digit with at most `bucket_count` values, and sets its tile
 * size. */
static sl_tile_pass create_record_pass(sl_gpu_job *job, uint32_t bucket_count) {
    const uint64_t count = job->request->count,
                   max_tile_records = compute_max_tile_records(job->request, bucket_count);
    const uint64_t balanced_tile_records =
        sl_round_up(count / SL_GPU_TARGET_TILE_COUNT + 1, SL_GPU_TILE_THREADS);
    /* The histograms also suffice for any smaller count, whose tiles may be smaller. */
    sl_tile_pass pass = sl_gpu_create_pass(
        job, sl_max(count / max_tile_records, SL_GPU_TARGET_TILE_COUNT), bucket_count);
    sl_set_tile_size(&pass, (uint32_t)sl_min(max_tile_records, balanced_tile_records));
    return pass;
}

static sl_tile_pass create_single_pass(sl_gpu_job *job) {
    assert(job->request->bucket_map.out_of_range_index < SL_GPU_MAX_TILE_BUCKETS);
    sl_tile_pass pass =
        create_record_pass(job, (uint32_t)job->request->bucket_map.out_of_range_index + 1);
    pass.offsets = job->request->offsets;
    pass.offset_count = (uint32_t)job->request->offset_count;
    return pass;
}

cudaError_t sl_gpu_sort_single_pass(sl_gpu_job *job) {
    sl_tile_pass pass = create_single_pass(job);
    /* One-byte bucket indices are cheaper for the downsweep to read than wider keys. */
    if (pass.bucket_count <= 256 && !pass.has_embedded_keys && pass.keys.stride > 1) {
        char *bucket_indices = sl_arena_allocate(&job->arena, pass.count);
        pass.bucket_indices = pass.keys_out ? NULL : bucket_indices;
        pass.bucket_index_size = 1;
    }
    return job->arena.memory ? sl_launch_stable_pass(&pass, job->stream) : cudaSuccess;
}

/* Narrower than the CPU's margin, because a failed estimate here costs only time. */
static uint64_t compute_sample_margin(uint64_t count) {
    return sl_compute_sample_margin(count) * 2 / 3;
}

bool sl_gpu_should_sample(const sl_request *request) {
    const uint64_t bucket_count = request->bucket_map.out_of_range_index + 1;
    return request->unstable && !request->has_separate_keys &&
           bucket_count <= SL_MAX_SAMPLED_BUCKETS &&
           request->element_size >= SL_GPU_MIN_SAMPLED_RECORD_SIZE &&
           request->count * request->element_size > SL_GPU_MIN_SAMPLING_BYTES &&
           request->count >
               SL_GPU_MIN_SAMPLING_COUNT_FACTOR * bucket_count * bucket_count * bucket_count;
}

cudaError_t sl_gpu_sort_sampled(sl_gpu_job *job) {
    assert(sl_gpu_should_sample(job->request));
    sl_tile_pass pass = create_single_pass(job);
    pass.sample_stride = sl_compute_sample_stride(pass.count);
    pass.sample_margin = compute_sample_margin(pass.count);
    pass.spill_capacity = 4 * pass.sample_margin;
    pass.bucket_counters =
        (sl_bucket_counters *)sl_arena_allocate(&job->arena, sizeof(sl_bucket_counters));
    pass.spill_buffer =
        sl_arena_allocate(&job->arena, pass.bucket_count * pass.spill_capacity * pass.record_size);
    return job->arena.memory ? sl_launch_sampled_pass(&pass, job->stream) : cudaSuccess;
}

/* The passes alternate between the output and an alternate buffer, and the last writes the
 * output. */
cudaError_t sl_gpu_sort_lsd_radix(sl_gpu_job *job) {
    const sl_request *request = job->request;
    const sl_bucket_map bucket_map = request->bucket_map;
    const unsigned pass_count = sl_gpu_count_digits(request);
    const unsigned digit_bits =
        (unsigned)sl_divide_up(count_bucket_index_bits(request), pass_count);
    assert(digit_bits <= SL_GPU_TILE_DIGIT_BITS);
    sl_tile_pass pass = create_record_pass(job, (1U << digit_bits) + 1);

    const size_t key_bytes = request->has_separate_keys ? request->count * bucket_map.key_size : 0;
    char *alternate_records =
        sl_arena_allocate(&job->arena, request->count * request->element_size);
    char *alternate_keys = sl_arena_allocate(&job->arena, key_bytes);
    char *temporary_keys = sl_arena_allocate(&job->arena, key_bytes);
    if (!job->arena.memory)
        return cudaSuccess;
    sl_columns buffers[2] = {request->out,
                             sl_create_columns(request, alternate_records, alternate_keys)};
    if (!buffers[0].keys)
        buffers[0].keys = temporary_keys;

    for (unsigned remaining_passes = pass_count; remaining_passes-- > 0;
         pass.digit_shift += digit_bits) {
        const sl_columns *destination = &buffers[remaining_passes % 2];
        const bool needs_keys = remaining_passes || request->out.keys || request->offsets;
        pass.records_out = destination->records;
        pass.keys_out = request->has_separate_keys && needs_keys ? destination->keys : NULL;
        pass.digit_mask = remaining_passes ? (1U << digit_bits) - 1 : UINT32_MAX;
        pass.bucket_count = remaining_passes
                                ? 1U << digit_bits
                                : (uint32_t)(bucket_map.out_of_range_index >> pass.digit_shift) + 1;
        const cudaError_t code = sl_launch_stable_pass(&pass, job->stream);
        if (code != cudaSuccess)
            return code;
        pass.records = destination->records;
        pass.keys = sl_make_device_keys(destination, bucket_map);
        pass.key_check.bad_index = NULL;
    }
    return sl_gpu_find_offsets(job, pass.keys);
}
