/* Stable MSD radix sort. Counting passes alternate between the output and a second buffer until a
 * bucket fits in cache, where the leaf sort finishes it. One pass usually suffices. */
#include "counting/out_of_place/algorithms.h"

#include "counting/leaf.h"
#include "counting/offsets.h"
#include "counting/out_of_place/scatter.h"
#include "counting/presorted.h"

/* Enough buckets for leaves of 64 KiB, which fit in L2, and for 16 buckets per thread. */
static unsigned select_digit_bits(const sl_job *job, sl_thread_team thread_team,
                                  sl_segment segment) {
    const uint64_t target_bucket_count =
        sl_max(segment.count * job->request.element_size >> 16, 16 * thread_team.thread_count);
    return (unsigned)sl_min(sl_max(sl_get_bit_length(target_bucket_count), 6), SL_DIGIT_BITS);
}

static void sort_segment(const sl_job *job, sl_thread_team thread_team, const sl_columns *source,
                         sl_segment segment) {
    if (source->records &&
        (segment.span == 0 || sl_is_segment_sorted(job, thread_team, source, segment))) {
        sl_copy_segment_to_output(job, thread_team, source, segment);
        return;
    }
    if (sl_can_sort_as_leaf(job, thread_team, segment)) {
        sl_sort_leaf(job, thread_team, source, segment);
        return;
    }
    const sl_columns *destination =
        source == &job->request.out ? &job->alternate_buffer : &job->request.out;
    const sl_digit digit =
        sl_get_leading_digit(segment, select_digit_bits(job, thread_team, segment));
    const sl_pass pass = sl_create_pass(job, thread_team, source, destination, segment, digit);
    uint64_t bucket_starts[SL_MAX_PASS_BUCKETS + 1];
    sl_compute_histograms(job, &pass);
    sl_scan_histograms(&pass, bucket_starts, digit.bucket_count + 1);
    sl_scatter_segment(job, &pass);
    sl_sort_buckets(job, thread_team, destination, segment, digit, bucket_starts, sort_segment);
}

static bool supports_job(const sl_job *job) {
    return !sl_is_in_place(job) && !sl_fits_in_buckets(job, SL_MAX_PASS_BUCKETS);
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    const sl_request *request = &job->request;
    job->max_leaf_records = sl_compute_max_leaf_records(job);
    sl_allocate_thread_scratch(job, arena,
                               sl_max(sl_compute_pass_scratch_bytes(job, SL_MAX_PASS_BUCKETS),
                                      sl_compute_leaf_scratch_bytes(job)),
                               0);
    /* Later passes read the keys again, so separate keys move even without `sorted_keys`. */
    const size_t key_bytes =
        request->has_separate_keys ? request->count * request->bucket_map.key_size : 0;
    char *records = sl_arena_allocate(arena, sl_get_data_bytes(job));
    job->alternate_buffer =
        sl_create_columns(request, records, sl_arena_allocate(arena, key_bytes));
    job->temporary_keys = sl_arena_allocate(arena, key_bytes);
}

static uint64_t sort_records(const sl_job *job) {
    sl_job job_with_keys = *job;
    if (!job->request.out.keys)
        job_with_keys.request.out.keys = job->temporary_keys;
    sort_segment(&job_with_keys, job->thread_team, &job_with_keys.request.in,
                 sl_get_full_segment(job));
    return sl_write_offsets_from_keys(job, &job_with_keys.request.out);
}

const sl_algorithm sl_msd_radix_sort = {"msd-radix", supports_job, allocate_scratch, sort_records};
