/* Each thread scatters its part directly while the output fits in cache. A larger output goes
 * through software write-combining buffers, which are flushed with non-temporal stores so that no
 * output line is read. */
#include "counting/out_of_place/scatter.h"

#include "counting/kernels/record_moves.h"
#include "counting/kernels/tiles.h"
#include "support/memory.h"

static size_t compute_buffer_capacity(size_t size, uint32_t bucket_count) {
    const size_t bytes_per_bucket =
        sl_min(SL_TOTAL_WRITE_BUFFER_BYTES / bucket_count, SL_MAX_WRITE_BUFFER_BYTES);
    return sl_round_up(sl_max(sl_max(bytes_per_bucket, SL_MIN_WRITE_BUFFER_BYTES), size),
                       SL_CACHE_LINE);
}

/* Bytes that one append, of a tile or a group, may write past a buffer's end. */
static size_t compute_buffer_padding(size_t size, uint32_t bucket_count) {
    const size_t max_append_bytes =
        bucket_count <= SL_MAX_MATCH_MASK_BUCKETS && size <= SL_MAX_MATCH_MASK_RECORD_SIZE
            ? SL_TILE_SIZE * size
            : sl_max(size, SL_MAX_GROUP_BYTES);
    return sl_round_up(max_append_bytes, SL_CACHE_LINE) + SL_CACHE_LINE;
}

static size_t compute_buffer_pitch(size_t size, uint32_t bucket_count) {
    return compute_buffer_capacity(size, bucket_count) + compute_buffer_padding(size, bucket_count);
}

static size_t compute_histogram_bytes(uint32_t bucket_count) {
    return sl_round_up(bucket_count * sizeof(uint64_t), SL_CACHE_LINE);
}

bool sl_can_use_write_buffers(const sl_job *job, uint32_t bucket_count) {
    return sl_is_streaming(job) && job->request.element_size <= SL_MAX_BUFFERED_RECORD_SIZE &&
           bucket_count <= SL_MAX_PASS_BUCKETS;
}

/* Also suffices for fewer buckets, whose buffers are larger. */
static size_t compute_buffer_set_bytes(size_t size, uint32_t bucket_count) {
    const size_t min_bytes_per_bucket =
        compute_buffer_pitch(size, SL_MAX_PASS_BUCKETS) + sizeof(sl_write_buffer);
    return sl_round_up(
        sl_min(SL_TOTAL_WRITE_BUFFER_BYTES, bucket_count * SL_MAX_WRITE_BUFFER_BYTES) +
            bucket_count * min_bytes_per_bucket +
            SL_MAX_MATCH_MASK_BUCKETS * compute_buffer_padding(size, 1),
        SL_CACHE_LINE);
}

size_t sl_compute_pass_scratch_bytes(const sl_job *job, uint32_t bucket_count) {
    const sl_request *request = &job->request;
    size_t bytes = compute_histogram_bytes(bucket_count);
    if (sl_can_use_write_buffers(job, bucket_count))
        bytes += compute_buffer_set_bytes(request->element_size, bucket_count) +
                 (request->has_separate_keys
                      ? compute_buffer_set_bytes(request->bucket_map.key_size, bucket_count)
                      : 0);
    return bytes;
}

/* Returns the bytes of `scratch` that the buffers use. */
static size_t init_write_buffers(sl_scatter_target *target, const sl_pass *pass, char *scratch) {
    const uint32_t bucket_count = pass->digit.bucket_count;
    const size_t capacity = compute_buffer_capacity(target->element_size, bucket_count);
    target->buffers = (sl_write_buffer_set){
        .entries = (sl_write_buffer *)scratch, .count = bucket_count, .capacity = capacity};
    char *buffer = scratch + sl_round_up(bucket_count * sizeof(sl_write_buffer), SL_CACHE_LINE);
    char *destination_end =
        target->destination + (pass->segment.start + pass->segment.count) * target->element_size;
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        char *destination = target->destination + target->positions[bucket] * target->element_size;
        char *start = buffer + (uintptr_t)destination % SL_CACHE_LINE;
        target->buffers.entries[bucket] =
            (sl_write_buffer){start, buffer + capacity, start, destination, destination_end};
        buffer += compute_buffer_pitch(target->element_size, bucket_count);
    }
    assert((size_t)(buffer - scratch) <=
           compute_buffer_set_bytes(target->element_size, bucket_count));
    return (size_t)(buffer - scratch);
}

static const char *generate_indices(uint64_t first_index, size_t index_size, uint64_t *batch) {
    if (index_size == 8) {
        for (uint64_t i = 0; i < SL_BATCH_SIZE; i++)
            batch[i] = first_index + i;
    } else {
        for (uint32_t i = 0; i < SL_BATCH_SIZE; i++)
            memcpy((char *)batch + 4 * (size_t)i, &(uint32_t){(uint32_t)first_index + i}, 4);
    }
    return (const char *)batch;
}

/* Returns the keys as a contiguous array, copying them to `batch` if they are strided, as in the
 * input of a permutation. */
static const char *pack_keys(sl_key_view keys, size_t count, uint64_t *batch) {
    const size_t size = keys.bucket_map->key_size;
    if (keys.stride == size)
        return keys.data;
    for (size_t i = 0; i < count; i++)
        SL_DISPATCH_WIDTH(sl_move_record, size, (char *)batch + i * size,
                          keys.data + i * keys.stride);
    return (const char *)batch;
}

/* `key_target` is NULL unless separate keys are written. */
static void scatter_in_batches(const sl_job *job, const sl_pass *pass, sl_segment part,
                               const sl_scatter_target *record_target,
                               const sl_scatter_target *key_target) {
    const size_t size = record_target->element_size;
    _Alignas(SL_CACHE_LINE) uint32_t digits[SL_BATCH_SIZE + 1] = {0};
    uint64_t staging_buffer[SL_BATCH_SIZE];
    for (uint64_t index = part.start, end = index + part.count; index < end;
         index += SL_BATCH_SIZE) {
        const size_t count = sl_min(SL_BATCH_SIZE, end - index);
        const sl_key_view batch_keys = sl_get_key_view(job, pass->source, index);
        /* The hardware prefetcher drops the key stream, which is slower than the record stream. */
        for (size_t i = 0; batch_keys.stride < size && i < SL_BATCH_SIZE * batch_keys.stride;
             i += SL_CACHE_LINE)
            __builtin_prefetch(batch_keys.data + 4 * batch_keys.stride * SL_BATCH_SIZE + i);
        job->key_kernels->compute_digits(&batch_keys, count, pass->digit, digits);
        if (key_target) {
            job->scatter_kernels->scatter_batch(pack_keys(batch_keys, count, staging_buffer),
                                                digits, count, key_target);
            for (size_t i = 0; !key_target->buffers.entries && i < count; i++)
                key_target->positions[digits[i]]--; /* The records reuse these positions. */
        }
        const char *batch_records = pass->source->records
                                        ? pass->source->records + index * size
                                        : generate_indices(index, size, staging_buffer);
        job->scatter_kernels->scatter_batch(batch_records, digits, count, record_target);
    }
}

void sl_scatter_part(const sl_job *job, const sl_pass *pass, unsigned thread_index,
                     sl_write_buffer_hook *hook, void *context) {
    const size_t size = job->request.element_size;
    const sl_segment part =
        sl_get_segment_part(pass->segment, pass->thread_team.thread_count, thread_index);
    const bool should_move_keys = job->request.has_separate_keys && pass->destination->keys;
    sl_scatter_target record_target = {.destination = pass->destination->records,
                                       .element_size = size,
                                       .bucket_count = pass->digit.bucket_count,
                                       .positions = sl_get_histogram(pass, thread_index),
                                       .exceeds_cache = pass->segment.count * size >
                                                        SL_STREAMING_THRESHOLD_BYTES};
    sl_scatter_target key_target = record_target;
    key_target.destination = pass->destination->keys;
    key_target.element_size = pass->destination->key_stride;
    if (!record_target.exceeds_cache || !sl_can_use_write_buffers(job, pass->digit.bucket_count)) {
        assert(!hook);
        scatter_in_batches(job, pass, part, &record_target, should_move_keys ? &key_target : NULL);
        return;
    }
    char *scratch = sl_get_thread_scratch(job, pass->thread_team, thread_index);
    size_t used_bytes = compute_histogram_bytes(pass->digit.bucket_count);
    used_bytes += init_write_buffers(&record_target, pass, scratch + used_bytes);
    if (should_move_keys)
        init_write_buffers(&key_target, pass, scratch + used_bytes);
    if (hook)
        hook(&record_target.buffers, context, false);
    scatter_in_batches(job, pass, part, &record_target, should_move_keys ? &key_target : NULL);
    job->scatter_kernels->drain_buffers(&record_target.buffers);
    job->scatter_kernels->drain_buffers(&key_target.buffers);
    if (hook)
        hook(&record_target.buffers, context, true);
}

void sl_scatter_segment(const sl_job *job, const sl_pass *pass) {
    if (pass->thread_team.thread_count == 1)
        sl_scatter_part(job, pass, 0, NULL, NULL);
    else
        SL_FOR_EACH_PART(thread_index, pass->thread_team)
            sl_scatter_part(job, pass, thread_index, NULL, NULL);
}
