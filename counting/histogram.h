/* The histogram and scan phases of a counting pass. Each thread has its own histogram, over its
 * contiguous part of the segment. */
#pragma once

#include "counting/segments.h"
#include "support/memory.h"

typedef struct sl_pass {
    const sl_columns *source;
    const sl_columns *destination; /* NULL in place. */
    sl_segment segment;
    sl_digit digit;
    sl_thread_team thread_team;
    char *histograms;
    size_t histogram_pitch; /* Bytes from one thread's histogram to the next. */
} sl_pass;

/* The pitch of adjacent histograms, padded to two cache lines against false sharing. */
static inline size_t sl_compute_histogram_pitch(uint64_t bucket_count) {
    return sl_round_up(bucket_count * sizeof(uint64_t), 2 * SL_CACHE_LINE);
}

static inline uint64_t *sl_get_histogram(const sl_pass *pass, unsigned thread_index) {
    return (uint64_t *)(pass->histograms + thread_index * pass->histogram_pitch);
}

/* A pass whose histograms are at the start of each thread's scratch. */
sl_pass sl_create_pass(const sl_job *job, sl_thread_team thread_team, const sl_columns *source,
                       const sl_columns *destination, sl_segment segment, sl_digit digit);

void sl_compute_histograms(const sl_job *job, const sl_pass *pass);

/* Estimates the histograms from the sample of sample.h. Each still sums to its part's length. */
void sl_estimate_histograms(const sl_job *job, const sl_pass *pass);

/* Exclusive scan in (bucket, thread) order: replaces each count with the output index of that
 * thread's first record in that bucket. Writes `start_count` entries of `bucket_starts`; those
 * after the last bucket are the segment's end. */
void sl_scan_histograms(const sl_pass *pass, uint64_t *bucket_starts, uint64_t start_count);
