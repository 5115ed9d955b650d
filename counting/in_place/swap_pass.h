/* One in-place pass over request.out: swaps misplaced records into their buckets' index ranges. */
#pragma once

#include "counting/segments.h"

/* Allocates job->dirty_blocks, and thread scratch for swap passes and redistribution, with at least
 * `min_thread_bytes` per thread. */
void sl_allocate_swap_scratch(sl_job *job, sl_arena *arena, size_t min_thread_bytes);

/* Sorts `segment` by `digit`: histogram, scan, swaps. `bucket_starts` receives each bucket's start,
 * and the segment's end. */
void sl_sort_by_digit_in_place(const sl_job *job, sl_thread_team thread_team, sl_segment segment,
                               sl_digit digit, uint64_t *bucket_starts);

/* Swaps only within bucket ranges shrunk by `margin` records at each estimated boundary. Blocks
 * that may still hold a misplaced record stay dirty. */
void sl_swap_with_estimated_starts(const sl_job *job, sl_digit digit, const uint64_t *bucket_starts,
                                   uint64_t margin);

/* Moves every record into its bucket. A clean block must hold no misplaced record. */
void sl_swap_with_exact_starts(const sl_job *job, sl_thread_team thread_team, sl_digit digit,
                               const uint64_t *bucket_starts);

/* Marks the blocks that lie wholly within records [start, end). */
void sl_mark_blocks_dirty(const sl_job *job, uint64_t start, uint64_t end);

/* Marks the blocks between each bucket's estimated start and its exact start. */
void sl_mark_boundary_mismatches(const sl_job *job, uint32_t bucket_count,
                                 const uint64_t *estimated_starts, const uint64_t *bucket_starts);
