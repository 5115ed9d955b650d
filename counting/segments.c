/* Digit selection, the parallel sortedness test, and the scheduling of buckets on threads. */
#include "counting/segments.h"

sl_digit sl_get_leading_digit(sl_segment segment, unsigned max_bits) {
    /* span - 1, so that 2^max_bits keys and the out-of-range bucket fit in one digit. */
    const unsigned bit_length = sl_get_bit_length(segment.span - (segment.span > 0));
    const unsigned shift = bit_length > max_bits ? bit_length - max_bits : 0;
    return (sl_digit){segment.min_bucket_index, shift, (uint32_t)(segment.span >> shift) + 1};
}

bool sl_is_segment_sorted(const sl_job *job, sl_thread_team thread_team, const sl_columns *columns,
                          sl_segment segment) {
    /* Serial probes reject most unsorted inputs before any thread is woken. */
    const sl_key_view keys = sl_get_key_view(job, columns, segment.start);
    enum { PROBE_COUNT = 16, SERIAL_PREFIX_LENGTH = 256 };
    for (uint64_t step = segment.count / PROBE_COUNT, i = step; step && i < segment.count;
         i += step)
        if (sl_get_bucket_index(keys, i - step) > sl_get_bucket_index(keys, i))
            return false;
    if (thread_team.thread_count == 1)
        return job->key_kernels->is_sorted(keys, segment.count);
    if (!job->key_kernels->is_sorted(keys, sl_min(segment.count, SERIAL_PREFIX_LENGTH)))
        return false;

    enum { CHUNK_SIZE = 1 << 16 }; /* Records between polls of `is_sorted`. */
    bool is_sorted = true;
    SL_FOR_EACH_PART(thread_index, thread_team) {
        const sl_segment part =
            sl_get_segment_part(segment, thread_team.thread_count, thread_index);
        const uint64_t end = sl_min(part.start + part.count + 1, segment.start + segment.count);
        for (uint64_t index = part.start;
             index < end && __atomic_load_n(&is_sorted, __ATOMIC_RELAXED); index += CHUNK_SIZE)
            if (!job->key_kernels->is_sorted(sl_get_key_view(job, columns, index),
                                             sl_min(CHUNK_SIZE + 1, end - index)))
                __atomic_store_n(&is_sorted, false, __ATOMIC_RELAXED);
    }
    return is_sorted;
}

static sl_segment get_bucket_segment(sl_segment segment, sl_digit digit,
                                     const uint64_t *bucket_starts, uint32_t bucket) {
    const uint64_t bucket_index_offset = (uint64_t)bucket << digit.shift;
    return (sl_segment){
        bucket_starts[bucket], bucket_starts[bucket + 1] - bucket_starts[bucket],
        segment.min_bucket_index + bucket_index_offset,
        sl_min((UINT64_C(1) << digit.shift) - 1, segment.span - bucket_index_offset)};
}

void sl_sort_buckets(const sl_job *job, sl_thread_team thread_team, const sl_columns *columns,
                     sl_segment segment, sl_digit digit, const uint64_t *bucket_starts,
                     sl_segment_sorter *sort_bucket) {
    assert(bucket_starts[0] == segment.start);
    assert(bucket_starts[digit.bucket_count] == segment.start + segment.count);
    /* On one thread, a larger bucket would unbalance the load. */
    const uint64_t parallel_threshold =
        thread_team.thread_count == 1
            ? 0
            : sl_max(segment.count / thread_team.thread_count, job->max_leaf_records);
    for (uint32_t b = 0; b < digit.bucket_count; b++) {
        const sl_segment bucket = get_bucket_segment(segment, digit, bucket_starts, b);
        if (bucket.count > parallel_threshold)
            sort_bucket(
                job,
                sl_limit_threads_by_bytes(thread_team, bucket.count * job->request.element_size),
                columns, bucket);
    }
    if (thread_team.thread_count == 1)
        return;
    uint32_t next_bucket = 0;
    SL_FOR_EACH_PART(thread_index, thread_team) {
        for (uint32_t b;
             (b = __atomic_fetch_add(&next_bucket, 1, __ATOMIC_RELAXED)) < digit.bucket_count;) {
            const sl_segment bucket = get_bucket_segment(segment, digit, bucket_starts, b);
            if (bucket.count && bucket.count <= parallel_threshold)
                sort_bucket(job,
                            (sl_thread_team){thread_team.first_thread_index + thread_index, 1, 1},
                            columns, bucket);
        }
    }
}
