/* The parallel permutation phase of American flag sort. Threads reserve blocks of each bucket's
 * range and swap within their reservations; a repair round handles the records left over. */
#include "counting/in_place/swap_pass.h"

#include "counting/histogram.h"
#include "counting/in_place/redistribute.h"

static size_t compute_swap_bytes(uint32_t bucket_count) {
    return bucket_count * (sizeof(sl_bucket_range) + sizeof(sl_bucket_cursor));
}

void sl_allocate_swap_scratch(sl_job *job, sl_arena *arena, size_t min_thread_bytes) {
    const size_t dirty_bytes =
        sl_round_up(job->request.count / SL_BLOCK_SIZE + 1, SL_ARENA_ALIGNMENT);
    const size_t swap_bytes = compute_swap_bytes(sl_get_bucket_count(job, SL_MAX_IN_PLACE_BUCKETS));
    const size_t max_bytes = SL_IN_PLACE_SCRATCH_RECORDS * job->request.element_size;
    const size_t redistribute_bytes = sl_min(sl_compute_redistribute_scratch_bytes(job),
                                             max_bytes - sl_min(dirty_bytes, max_bytes));
    sl_allocate_thread_scratch(job, arena, sl_max(swap_bytes, min_thread_bytes),
                               redistribute_bytes);
    job->dirty_blocks = (uint8_t *)sl_arena_allocate(arena, dirty_bytes);
}

static void run_swap_pass(const sl_job *job, sl_thread_team thread_team, sl_digit digit,
                          const uint64_t *bucket_starts, uint64_t margin) {
    const uint32_t bucket_count = digit.bucket_count;
    assert(compute_swap_bytes(bucket_count) <= job->thread_scratch_bytes);
    sl_bucket_range *bucket_ranges = sl_get_thread_scratch(job, thread_team, 0);
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        /* The array's first and last boundary are exact, and need no margin. */
        const uint64_t start = bucket_starts[bucket] + (bucket > 0 ? margin : 0);
        const uint64_t end =
            bucket_starts[bucket + 1] -
            sl_min(bucket + 1 < bucket_count ? margin : 0, bucket_starts[bucket + 1]);
        bucket_ranges[bucket] = (sl_bucket_range){start, start, end};
    }
    /* A thread stops once this many records find their bucket full: the estimate has failed. */
    const int64_t misplaced_limit =
        margin ? (int64_t)(bucket_starts[bucket_count] / 32 / thread_team.thread_count) + 1
               : INT64_MAX;
    const sl_swap_pass pass = {&job->request,  job->key_kernels,  digit,
                               bucket_ranges,  job->dirty_blocks, thread_team.thread_count,
                               misplaced_limit};
    if (thread_team.thread_count == 1) {
        job->swap_misplaced(pass, (sl_bucket_cursor *)(bucket_ranges + bucket_count), 0);
        return;
    }
    SL_FOR_EACH_PART(thread_index, thread_team) {
        sl_bucket_range *scratch = sl_get_thread_scratch(job, thread_team, thread_index);
        job->swap_misplaced(pass, (sl_bucket_cursor *)(scratch + bucket_count),
                            thread_index * bucket_count / thread_team.thread_count);
    }
}

void sl_swap_with_estimated_starts(const sl_job *job, sl_digit digit, const uint64_t *bucket_starts,
                                   uint64_t margin) {
    run_swap_pass(job, job->thread_team, digit, bucket_starts, margin);
}

void sl_swap_with_exact_starts(const sl_job *job, sl_thread_team thread_team, sl_digit digit,
                               const uint64_t *bucket_starts) {
    /* A parallel pass leaves a few misplaced blocks per thread and bucket. A large team
     * redistributes them, if they fit in its scratch. Otherwise the pass repeats with fewer
     * threads; a single thread leaves none. */
    enum { THREAD_COUNT_DIVISOR = 8 };
    const bool can_redistribute = thread_team.thread_count >= SL_MIN_REDISTRIBUTE_THREADS &&
                                  !job->control->disable_redistribution;
    const uint64_t min_blocks_per_bucket = can_redistribute ? 2 : 8;
    const uint64_t block_count =
        (bucket_starts[digit.bucket_count] - bucket_starts[0]) / SL_BLOCK_SIZE;
    const uint64_t initial_thread_count =
        sl_min(thread_team.thread_count, block_count / digit.bucket_count / min_blocks_per_bucket);
    for (unsigned thread_count = (unsigned)initial_thread_count;;
         thread_count /= THREAD_COUNT_DIVISOR) {
        if (thread_count < thread_team.thread_count && can_redistribute &&
            sl_redistribute_misplaced(job, thread_team, digit, bucket_starts))
            return;
        run_swap_pass(job, sl_limit_thread_count(thread_team, thread_count), digit, bucket_starts,
                      0);
        if (thread_count <= 1)
            return;
    }
}

void sl_sort_by_digit_in_place(const sl_job *job, sl_thread_team thread_team, sl_segment segment,
                               sl_digit digit, uint64_t *bucket_starts) {
    const sl_pass pass = sl_create_pass(job, thread_team, &job->request.out, NULL, segment, digit);
    sl_compute_histograms(job, &pass);
    sl_scan_histograms(&pass, bucket_starts, digit.bucket_count + 1);
    sl_mark_blocks_dirty(job, segment.start, segment.start + segment.count);
    sl_swap_with_exact_starts(job, thread_team, digit, bucket_starts);
}

void sl_mark_blocks_dirty(const sl_job *job, uint64_t start, uint64_t end) {
    assert(end <= sl_round_up(job->request.count, SL_BLOCK_SIZE));
    const uint64_t first_block = sl_divide_up(start, SL_BLOCK_SIZE),
                   end_block = end / SL_BLOCK_SIZE;
    if (first_block < end_block)
        memset(job->dirty_blocks + first_block, true, end_block - first_block);
}

void sl_mark_boundary_mismatches(const sl_job *job, uint32_t bucket_count,
                                 const uint64_t *estimated_starts, const uint64_t *bucket_starts) {
    for (uint32_t bucket = 1; bucket < bucket_count; bucket++)
        sl_mark_blocks_dirty(
            job,
            sl_min(estimated_starts[bucket], bucket_starts[bucket]) / SL_BLOCK_SIZE * SL_BLOCK_SIZE,
            sl_round_up(sl_max(estimated_starts[bucket], bucket_starts[bucket]), SL_BLOCK_SIZE));
}
