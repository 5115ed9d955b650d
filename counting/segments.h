/* Segments of the array, and the recursion step that both MSD radix sorts share. */
#pragma once

#include "counting/job.h"

/* Records [start, start + count), with bucket indices in
 * [min_bucket_index, min_bucket_index + span]. */
typedef struct sl_segment {
    uint64_t start, count, min_bucket_index, span;
} sl_segment;

/* Part `part` of `part_count` contiguous, nearly equal parts. */
static inline sl_segment sl_get_segment_part(sl_segment segment, unsigned part_count,
                                             unsigned part) {
    const uint64_t start = sl_get_part_start(segment.count, part_count, part);
    segment.count = sl_get_part_start(segment.count, part_count, part + 1) - start;
    segment.start += start;
    return segment;
}

static inline sl_segment sl_get_full_segment(const sl_job *job) {
    return (sl_segment){0, job->request.count, 0, job->request.bucket_map.out_of_range_index};
}

/* The most significant digit of the segment's bucket indices, of at most `max_bits` bits. */
sl_digit sl_get_leading_digit(sl_segment segment, unsigned max_bits);

bool sl_is_segment_sorted(const sl_job *job, sl_thread_team thread_team, const sl_columns *columns,
                          sl_segment segment);

typedef void sl_segment_sorter(const sl_job *job, sl_thread_team thread_team,
                               const sl_columns *columns, sl_segment segment);

/* Calls `sort_bucket` on each non-empty bucket of a pass: on large buckets in turn with the whole
 * team, then on the others in parallel, with one thread each. */
void sl_sort_buckets(const sl_job *job, sl_thread_team thread_team, const sl_columns *columns,
                     sl_segment segment, sl_digit digit, const uint64_t *bucket_starts,
                     sl_segment_sorter *sort_bucket);
