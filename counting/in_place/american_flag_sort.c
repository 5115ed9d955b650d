/* American flag sort (McIlroy, Bostic and McIlroy) on a key range that fits in one digit. */
#include "counting/in_place/algorithms.h"

#include "counting/in_place/swap_pass.h"
#include "counting/offsets.h"

static bool supports_job(const sl_job *job) {
    return sl_is_in_place(job) && sl_fits_in_buckets(job, SL_MAX_IN_PLACE_BUCKETS);
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    sl_allocate_swap_scratch(job, arena, 0);
}

static uint64_t sort_records(const sl_job *job) {
    const sl_digit digit = {.bucket_count = sl_get_bucket_count(job, SL_MAX_IN_PLACE_BUCKETS)};
    uint64_t bucket_starts[SL_MAX_IN_PLACE_BUCKETS + 1];
    sl_sort_by_digit_in_place(job, job->thread_team, sl_get_full_segment(job), digit,
                              bucket_starts);
    return sl_write_offsets_from_starts(job, bucket_starts);
}

const sl_algorithm sl_american_flag_sort = {"american-flag", supports_job, allocate_scratch,
                                            sort_records};
