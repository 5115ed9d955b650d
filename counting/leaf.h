/* The base case of both MSD radix sorts: a segment that fits in cache, on one thread. */
#pragma once

#include "counting/segments.h"

/* The largest leaf that fits in cache, and in the input. */
static inline uint64_t sl_compute_max_leaf_records(const sl_job *job) {
    return sl_min(sl_min(SL_MAX_LEAF_BYTES / job->request.element_size, SL_MAX_LEAF_RECORDS),
                  job->request.count);
}

static inline bool sl_can_sort_as_leaf(const sl_job *job, sl_thread_team thread_team,
                                       sl_segment segment) {
    return thread_team.thread_count == 1 && segment.count <= job->max_leaf_records;
}

/* Per-thread scratch for job->max_leaf_records records. */
size_t sl_compute_leaf_scratch_bytes(const sl_job *job);

/* Sorts `segment` of `source` into the same indices of the output; `source` may be the output. */
void sl_sort_leaf(const sl_job *job, sl_thread_team thread_team, const sl_columns *source,
                  sl_segment segment);
