/* American flag sort that reads most records once. A first swap pass uses bucket boundaries
 * estimated from a sample; only the blocks that it leaves dirty are counted and swapped again. */
#include "counting/in_place/algorithms.h"

#include "counting/histogram.h"
#include "counting/in_place/swap_pass.h"
#include "counting/offsets.h"
#include "counting/sample.h"

/* A clean block holds only records of its estimated bucket, so its keys are not read. */
static void compute_histograms_after_estimated_swaps(const sl_job *job, const sl_pass *pass,
                                                     const uint64_t *estimated_starts) {
    /* Chunks are assigned round-robin, because dirty blocks are clustered. */
    enum { CHUNK_SIZE = 64 * SL_BLOCK_SIZE };
    const uint64_t count = job->request.count, thread_count = pass->thread_team.thread_count;
    SL_FOR_EACH_PART(thread_index, pass->thread_team) {
        uint64_t *histogram = memset(sl_get_histogram(pass, thread_index), 0,
                                     pass->digit.bucket_count * sizeof *histogram);
        uint32_t bucket = 0;
        for (uint64_t chunk_start = thread_index * (uint64_t)CHUNK_SIZE; chunk_start < count;
             chunk_start += thread_count * CHUNK_SIZE)
            for (uint64_t index = chunk_start, end = sl_min(chunk_start + CHUNK_SIZE, count),
                          run_end;
                 index < end; index = run_end) {
                const bool is_dirty = job->dirty_blocks[index / SL_BLOCK_SIZE];
                for (run_end = index + SL_BLOCK_SIZE;
                     run_end < end && job->dirty_blocks[run_end / SL_BLOCK_SIZE] == is_dirty;)
                    run_end += SL_BLOCK_SIZE;
                run_end = sl_min(run_end, end);
                while (estimated_starts[bucket + 1] <= index)
                    bucket++;
                if (is_dirty)
                    job->key_kernels->accumulate_histogram(
                        sl_get_key_view(job, pass->source, index), run_end - index, pass->digit,
                        histogram);
                else
                    histogram[bucket] += run_end - index;
            }
    }
}

static bool supports_job(const sl_job *job) {
    return sl_is_in_place(job) && sl_fits_in_buckets(job, SL_MAX_SAMPLED_BUCKETS);
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    sl_allocate_swap_scratch(job, arena, 0);
}

static uint64_t sort_records(const sl_job *job) {
    const sl_digit digit = {.bucket_count = sl_get_bucket_count(job, SL_MAX_SAMPLED_BUCKETS)};
    const sl_thread_team thread_team = job->thread_team;
    const sl_segment full_segment = sl_get_full_segment(job);
    const sl_pass pass =
        sl_create_pass(job, thread_team, &job->request.out, NULL, full_segment, digit);
    uint64_t estimated_starts[SL_MAX_SAMPLED_BUCKETS + 1],
        bucket_starts[SL_MAX_SAMPLED_BUCKETS + 1];
    sl_estimate_histograms(job, &pass);
    sl_scan_histograms(&pass, estimated_starts, digit.bucket_count + 1);
    sl_mark_blocks_dirty(job, 0, sl_round_up(full_segment.count, SL_BLOCK_SIZE));
    /* The margin also covers the rounding of each thread's estimate to its part. */
    sl_swap_with_estimated_starts(job, digit, estimated_starts,
                                  sl_compute_sample_margin(full_segment.count) +
                                      thread_team.thread_count *
                                          sl_compute_sample_stride(full_segment.count) +
                                      SL_BLOCK_SIZE);
    compute_histograms_after_estimated_swaps(job, &pass, estimated_starts);
    sl_scan_histograms(&pass, bucket_starts, digit.bucket_count + 1);
    sl_mark_boundary_mismatches(job, digit.bucket_count, estimated_starts, bucket_starts);
    sl_swap_with_exact_starts(job, thread_team, digit, bucket_starts);
    return sl_write_offsets_from_starts(job, bucket_starts);
}

const sl_algorithm sl_sampled_american_flag_sort = {"sampled-american-flag", supports_job,
                                                    allocate_scratch, sort_records};
