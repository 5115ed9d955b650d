/* Algorithm selection for the CPU sort. The thresholds and their reasons are in tuning.h. */
#include "counting/dispatch.h"

#include "counting/in_place/algorithms.h"
#include "counting/out_of_place/algorithms.h"
#include "counting/presorted.h"
#include "counting/sample.h"

const sl_algorithm *const sl_algorithms[] = {
    &sl_counting_sort,       &sl_sampled_counting_sort,
    &sl_msd_radix_sort,      &sl_partition_sort,
    &sl_american_flag_sort,  &sl_sampled_american_flag_sort,
    &sl_in_place_radix_sort, NULL,
};

static bool is_nearly_sorted(const sl_job *job) {
    const sl_key_view keys = sl_get_key_view(job, &job->request.in, 0);
    unsigned distant_count = 0;
    for (unsigned probe = 0; probe < SL_PROBE_COUNT && distant_count <= SL_MAX_DISTANT_PROBES;
         probe++) {
        const uint64_t index =
            sl_scale_to_bound(sl_generate_random(0, probe), job->request.count - 1);
        const uint64_t difference =
            sl_get_bucket_index(keys, index + 1) - sl_get_bucket_index(keys, index);
        distant_count += difference + SL_MAX_NEIGHBOR_DISTANCE > 2 * SL_MAX_NEIGHBOR_DISTANCE;
    }
    return distant_count <= SL_MAX_DISTANT_PROBES;
}

static bool is_skewed(const sl_job *job) {
    const sl_key_view keys = sl_get_key_view(job, &job->request.in, 0);
    const sl_digit digit = sl_get_leading_digit(sl_get_full_segment(job), SL_DIGIT_BITS);
    uint8_t histogram[SL_MAX_PASS_BUCKETS] = {0};
    for (unsigned probe = 0; probe < SL_PROBE_COUNT; probe++) {
        const uint64_t index = sl_scale_to_bound(sl_generate_random(0, probe), job->request.count);
        if (++histogram[sl_get_bucket_index(keys, index) >> digit.shift] == SL_MIN_SKEWED_PROBES)
            return true;
    }
    return false;
}

/* Whether one counting pass is faster than MSD radix sort: its histograms must be small relative to
 * the data, and its writes must stay in cache or be sequential. */
static bool should_use_one_pass(const sl_job *job) {
    if (!sl_counting_sort.supports_job(job))
        return false;
    const uint64_t histogram_count = sl_compute_max_histogram_count(job);
    /* In cache, one pass is faster even on half of the threads. */
    if (!sl_is_streaming(job))
        return 2 * histogram_count >= job->thread_team.thread_count;
    const uint64_t last_index = job->request.bucket_map.last_index;
    const uint64_t max_buckets = job->request.has_separate_keys
                                     ? SL_MAX_WIDE_PASS_BUCKETS_SEPARATE_KEYS
                                     : SL_MAX_WIDE_PASS_BUCKETS;
    return histogram_count >= job->thread_team.thread_count &&
           (last_index < max_buckets || (last_index < SL_MAX_SKEWED_BUCKETS && is_skewed(job)) ||
            is_nearly_sorted(job));
}

/* Whether estimating the histograms is faster than reading every key to count them. */
static bool should_sample(const sl_job *job) {
    const sl_request *request = &job->request;
    return sl_is_streaming(job) && !request->has_separate_keys &&
           request->element_size >= SL_MIN_SAMPLED_RECORD_SIZE &&
           request->element_size <= SL_MAX_BUFFERED_RECORD_SIZE &&
           sl_fits_in_buckets(job, SL_MAX_SAMPLED_BUCKETS);
}

/* The sampled counting sort has one region per thread and bucket, whose size errs by the square
 * root of its sample. If that misplaces over 1/16 of the records, the repair costs more than
 * counting. */
static bool has_large_regions(const sl_job *job) {
    const uint64_t region_count =
        (uint64_t)job->thread_team.thread_count * sl_get_bucket_count(job, SL_MAX_SAMPLED_BUCKETS);
    return region_count * sl_compute_sample_stride(job->request.count) * 16 * 16 <=
           job->request.count;
}

/* Whether one leaf sort is faster than one swap pass, for a key range that fits in either. */
static bool has_small_buckets(const sl_job *job) {
    const uint64_t count = job->request.count,
                   bucket_count = sl_get_bucket_count(job, SL_MAX_IN_PLACE_BUCKETS);
    return job->thread_team.thread_count == 1 &&
           count < bucket_count * SL_MIN_IN_PLACE_BUCKET_RECORDS &&
           count <= sl_compute_max_in_place_leaf_records(job);
}

const sl_algorithm *sl_select_algorithm(const sl_job *job) {
    const sl_request *request = &job->request;
    if (!sl_is_in_place(job) && request->unstable && should_sample(job) && has_large_regions(job))
        return &sl_sampled_counting_sort;
    if (request->count == 0 ||
        (sl_presorted_copy.supports_job(job) &&
         sl_is_segment_sorted(job, job->thread_team, &request->in, sl_get_full_segment(job))))
        return &sl_presorted_copy;
    if (!sl_is_in_place(job))
        return should_use_one_pass(job) ? &sl_counting_sort : &sl_msd_radix_sort;
    if (sl_partition_sort.supports_job(job) &&
        job->thread_team.thread_count < SL_MIN_REDISTRIBUTE_THREADS)
        return &sl_partition_sort;
    if (!sl_american_flag_sort.supports_job(job) || has_small_buckets(job))
        return &sl_in_place_radix_sort;
    return should_sample(job) ? &sl_sampled_american_flag_sort : &sl_american_flag_sort;
}

size_t sl_compute_scratch_bytes(const sl_job *job, const sl_algorithm *algorithm) {
    sl_job sized_job = *job;
    sl_arena arena = {0};
    algorithm->allocate_scratch(&sized_job, &arena);
    return sl_arena_get_size(&arena);
}

static size_t compute_max_over_algorithms(const sl_job *job) {
    size_t bytes = 0;
    for (const sl_algorithm *const *algorithm = sl_algorithms; *algorithm; algorithm++)
        if ((*algorithm)->supports_job(job))
            bytes = sl_max(bytes, sl_compute_scratch_bytes(job, *algorithm));
    return bytes;
}

/* Scratch grows with the count between these thresholds, so its maximum is at one of them. */
static size_t compute_max_over_counts(const sl_job *job) {
    const uint64_t counts[] = {SL_MAX_PARTITION_RECORDS,
                               SL_STREAMING_THRESHOLD_BYTES / job->request.element_size};
    size_t bytes = compute_max_over_algorithms(job);
    for (size_t i = 0; i < SL_LENGTH(counts); i++) {
        if (counts[i] >= job->request.count)
            continue;
        sl_job smaller_job = *job;
        smaller_job.request.count = counts[i];
        sl_select_thread_count(&smaller_job);
        bytes = sl_max(bytes, compute_max_over_algorithms(&smaller_job));
    }
    return bytes;
}

size_t sl_compute_max_scratch_bytes(const sl_job *job, bool includes_narrower_ranges) {
    /* Scratch likewise grows with the bucket count between these thresholds. */
    static const uint32_t bucket_counts[] = {SL_MAX_MATCH_MASK_BUCKETS, SL_MAX_SAMPLED_BUCKETS,
                                             SL_MAX_IN_PLACE_BUCKETS, SL_MAX_PASS_BUCKETS};
    size_t bytes = compute_max_over_counts(job);
    for (size_t i = 0; includes_narrower_ranges && i < SL_LENGTH(bucket_counts); i++) {
        if (sl_fits_in_buckets(job, bucket_counts[i]))
            continue;
        sl_job narrower_job = *job;
        narrower_job.request.bucket_map.out_of_range_index = bucket_counts[i] - 1;
        sl_select_thread_count(&narrower_job);
        bytes = sl_max(bytes, compute_max_over_counts(&narrower_job));
    }
    return bytes;
}
