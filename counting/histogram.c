/* Per-thread histograms, exact or sampled, and their exclusive scan. */
#include "counting/histogram.h"

#include "counting/sample.h"

sl_pass sl_create_pass(const sl_job *job, sl_thread_team thread_team, const sl_columns *source,
                       const sl_columns *destination, sl_segment segment, sl_digit digit) {
    assert(digit.bucket_count * sizeof(uint64_t) <= job->thread_scratch_bytes);
    return (sl_pass){source,
                     destination,
                     segment,
                     digit,
                     thread_team,
                     sl_get_thread_scratch(job, thread_team, 0),
                     job->thread_scratch_bytes};
}

static void compute_part_histogram(const sl_job *job, const sl_pass *pass, unsigned thread_index) {
    const sl_segment part =
        sl_get_segment_part(pass->segment, pass->thread_team.thread_count, thread_index);
    uint64_t *histogram = memset(sl_get_histogram(pass, thread_index), 0,
                                 pass->digit.bucket_count * sizeof *histogram);
    job->key_kernels->accumulate_histogram(sl_get_key_view(job, pass->source, part.start),
                                           part.count, pass->digit, histogram);
}

/* A single thread bypasses OpenMP, whose parallel region costs about a microsecond. */
void sl_compute_histograms(const sl_job *job, const sl_pass *pass) {
    if (pass->thread_team.thread_count == 1)
        compute_part_histogram(job, pass, 0);
    else
        SL_FOR_EACH_PART(thread_index, pass->thread_team)
            compute_part_histogram(job, pass, thread_index);
}

static void compute_sample_histogram(const sl_job *job, const sl_columns *columns,
                                     sl_segment segment, uint64_t *histogram) {
    enum { PREFETCH_BATCH_SIZE = 32 };
    const sl_key_view keys = sl_get_key_view(job, columns, 0);
    const uint64_t stride = sl_compute_sample_stride(job->request.count);
    const uint64_t end = (segment.start + segment.count) / stride;
    for (uint64_t first_sample = segment.start / stride; first_sample < end;
         first_sample += PREFETCH_BATCH_SIZE) {
        const size_t count = sl_min(PREFETCH_BATCH_SIZE, end - first_sample);
        uint64_t positions[PREFETCH_BATCH_SIZE];
        for (size_t i = 0; i < count; i++) {
            positions[i] = sl_compute_sample_position(stride, first_sample + i);
            __builtin_prefetch(keys.data + positions[i] * keys.stride);
        }
        for (size_t i = 0; i < count; i++)
            histogram[sl_get_bucket_index(keys, positions[i])] += stride;
    }
}

void sl_estimate_histograms(const sl_job *job, const sl_pass *pass) {
    assert(pass->digit.shift == 0 && pass->digit.bucket_count <= SL_MAX_SAMPLED_BUCKETS);
    SL_FOR_EACH_PART(thread_index, pass->thread_team) {
        const sl_segment part =
            sl_get_segment_part(pass->segment, pass->thread_team.thread_count, thread_index);
        uint64_t sample_histogram[SL_MAX_SAMPLED_BUCKETS] = {0},
                 *histogram = sl_get_histogram(pass, thread_index);
        compute_sample_histogram(job, pass->source, part, sample_histogram);
        uint64_t remaining_count = part.count;
        for (uint32_t bucket = 0; bucket < pass->digit.bucket_count; bucket++) {
            histogram[bucket] = sl_min(sample_histogram[bucket], remaining_count);
            remaining_count -= histogram[bucket];
        }
        histogram[0] += remaining_count;
    }
}

SL_INLINE void scan_buckets_inline(unsigned thread_count, sl_pass pass, sl_segment bucket_subrange,
                                   uint64_t position, uint64_t *bucket_starts,
                                   uint64_t start_count) {
    for (uint64_t bucket = bucket_subrange.start;
         bucket < bucket_subrange.start + bucket_subrange.count; bucket++) {
        if (bucket < start_count)
            bucket_starts[bucket] = position;
        for (unsigned thread_index = 0; thread_index < thread_count; thread_index++) {
            uint64_t *counter = &sl_get_histogram(&pass, thread_index)[bucket];
            const uint64_t count = *counter;
            *counter = position;
            position += count;
        }
    }
}

static void scan_buckets(const sl_pass *pass, sl_segment bucket_subrange, uint64_t position,
                         uint64_t *bucket_starts, uint64_t start_count) {
    if (pass->thread_team.thread_count == 1)
        scan_buckets_inline(1, *pass, bucket_subrange, position, bucket_starts, start_count);
    else
        scan_buckets_inline(pass->thread_team.thread_count, *pass, bucket_subrange, position,
                            bucket_starts, start_count);
}

void sl_scan_histograms(const sl_pass *pass, uint64_t *bucket_starts, uint64_t start_count) {
    enum { MAX_PART_COUNT = 64 };
    const sl_segment all_buckets = {.count = pass->digit.bucket_count};
    const sl_thread_team thread_team = sl_limit_threads_by_bytes(
        sl_limit_thread_count(pass->thread_team, MAX_PART_COUNT),
        all_buckets.count * pass->thread_team.thread_count * sizeof(uint64_t));
    const unsigned part_count = thread_team.thread_count;
    for (uint64_t bucket = all_buckets.count; bucket < start_count; bucket++)
        bucket_starts[bucket] = pass->segment.start + pass->segment.count;
    if (part_count == 1) {
        scan_buckets(pass, all_buckets, pass->segment.start, bucket_starts, start_count);
        return;
    }
    /* Reduce-then-scan over ranges of buckets. */
    uint64_t part_starts[MAX_PART_COUNT + 1] = {pass->segment.start};
    SL_FOR_EACH_PART(part, thread_team) {
        const sl_segment subrange = sl_get_segment_part(all_buckets, part_count, part);
        uint64_t total = 0;
        for (unsigned thread_index = 0; thread_index < pass->thread_team.thread_count;
             thread_index++)
            for (uint64_t bucket = subrange.start; bucket < subrange.start + subrange.count;
                 bucket++)
                total += sl_get_histogram(pass, thread_index)[bucket];
        part_starts[part + 1] = total;
    }
    for (unsigned part = 0; part < part_count; part++)
        part_starts[part + 1] += part_starts[part];
    assert(part_starts[part_count] == pass->segment.start + pass->segment.count);
    SL_FOR_EACH_PART(part, thread_team) {
        scan_buckets(pass, sl_get_segment_part(all_buckets, part_count, part), part_starts[part],
                     bucket_starts, start_count);
    }
}
