/* Stable parallel counting sort in one pass: histogram, scan, scatter. With more than
 * SL_MAX_PASS_BUCKETS buckets (a wide pass) the scatter is unbuffered. */
#include "counting/out_of_place/algorithms.h"

#include "counting/out_of_place/scatter.h"

uint64_t sl_compute_max_histogram_count(const sl_job *job) {
    assert(sl_fits_in_buckets(job, UINT32_MAX));
    if (sl_fits_in_buckets(job, SL_MAX_PASS_BUCKETS))
        return UINT32_MAX;
    const size_t max_bytes = sl_get_data_bytes(job) / (sl_is_streaming(job) ? 2 : 1);
    return max_bytes / sl_compute_histogram_pitch(sl_get_bucket_count(job, UINT32_MAX));
}

static bool supports_job(const sl_job *job) {
    return !sl_is_in_place(job) && sl_fits_in_buckets(job, UINT32_MAX) &&
           sl_compute_max_histogram_count(job) > 0;
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    job->thread_team = sl_limit_thread_count(job->thread_team, sl_compute_max_histogram_count(job));
    sl_allocate_thread_scratch(
        job, arena, sl_compute_pass_scratch_bytes(job, sl_get_bucket_count(job, UINT32_MAX)), 0);
}

static uint64_t sort_records(const sl_job *job) {
    const sl_request *request = &job->request;
    const sl_bucket_map *bucket_map = &request->bucket_map;
    const sl_digit digit = {.bucket_count = sl_get_bucket_count(job, UINT32_MAX)};
    const sl_pass pass = sl_create_pass(job, job->thread_team, &request->in, &request->out,
                                        sl_get_full_segment(job), digit);
    sl_compute_histograms(job, &pass);
    sl_scan_histograms(&pass, request->offsets, request->offset_count);
    const uint64_t in_range_count = bucket_map->out_of_range_index > bucket_map->last_index
                                        ? sl_get_histogram(&pass, 0)[bucket_map->out_of_range_index]
                                        : request->count;
    sl_scatter_segment(job, &pass);
    return request->count - in_range_count;
}

const sl_algorithm sl_counting_sort = {"counting", supports_job, allocate_scratch, sort_records};
