/* Unstable counting sort that reads the records once. Sampled histograms replace exact ones: each
 * thread gets an output region of the estimated size in each bucket, and a full region borrows
 * capacity from another. A swap pass then moves the few misplaced records. */
#include "counting/out_of_place/algorithms.h"

#include "counting/in_place/swap_pass.h"
#include "counting/offsets.h"
#include "counting/out_of_place/scatter.h"
#include "counting/sample.h"

/* One thread's output regions, one per bucket. */
typedef struct thread_regions {
    const sl_job *job;
    const uint64_t *ends;
    uint64_t *histogram; /* Region starts before the scatter; exact counts after it. */
    size_t reserved_bytes[SL_MAX_SAMPLED_BUCKETS]; /* Per bucket, borrowed capacity included. */
} thread_regions;

/* The regions sum to the thread's part, so one has capacity left. Transfers the tail of the largest
 * to `full_buffer`, and marks its blocks dirty. */
static void reserve_from_largest_region(const sl_write_buffer_set *buffers,
                                        sl_write_buffer *full_buffer) {
    enum { MAX_TRANSFER_RECORDS = 8 * SL_BLOCK_SIZE };
    thread_regions *regions = buffers->context;
    const sl_request *request = &regions->job->request;
    sl_write_buffer *donor = buffers->entries;
    for (sl_write_buffer *candidate = buffers->entries;
         candidate < buffers->entries + buffers->count; candidate++)
        if (candidate->destination_end - candidate->destination >
            donor->destination_end - donor->destination)
            donor = candidate;
    const uint64_t available_records =
        (size_t)(donor->destination_end - donor->destination) / request->element_size;
    assert(available_records > 0);
    const uint64_t record_count = sl_min(sl_divide_up(available_records, 2), MAX_TRANSFER_RECORDS),
                   bytes = record_count * request->element_size;
    full_buffer->destination_end = donor->destination_end;
    full_buffer->destination = donor->destination_end -= bytes;
    regions->reserved_bytes[full_buffer - buffers->entries] += bytes;
    regions->reserved_bytes[donor - buffers->entries] -= bytes;

    /* Atomic, because a block may span regions of two threads. */
    const uint64_t first =
        (size_t)(full_buffer->destination - request->out.records) / request->element_size;
    for (uint64_t block = first / SL_BLOCK_SIZE; block * SL_BLOCK_SIZE < first + record_count;
         block++)
        __atomic_store_n(&regions->job->dirty_blocks[block], true, __ATOMIC_RELAXED);
}

static void update_regions(sl_write_buffer_set *buffers, void *context, bool is_drained) {
    thread_regions *regions = buffers->context = context;
    const sl_request *request = &regions->job->request;
    buffers->reserve_destination = reserve_from_largest_region;
    for (uint32_t bucket = 0; bucket < buffers->count; bucket++) {
        sl_write_buffer *buffer = &buffers->entries[bucket];
        if (is_drained) {
            regions->histogram[bucket] = regions->reserved_bytes[bucket] / request->element_size;
        } else {
            buffer->destination_end =
                request->out.records + regions->ends[bucket] * request->element_size;
            regions->reserved_bytes[bucket] =
                (size_t)(buffer->destination_end - buffer->destination);
        }
    }
}

/* Leaves the exact counts in the histograms. */
static void scatter_by_estimate(const sl_job *job, const sl_pass *pass,
                                const uint64_t *estimated_starts) {
    const unsigned thread_count = pass->thread_team.thread_count;
    const uint32_t bucket_count = pass->digit.bucket_count;
    /* A region ends at the next thread's start, which that thread overwrites; so copy it first. */
    uint64_t(*ends)[SL_MAX_SAMPLED_BUCKETS] = (void *)job->region_ends;
    for (unsigned thread_index = 0; thread_index < thread_count; thread_index++)
        memcpy(ends[thread_index],
               thread_index + 1 < thread_count ? sl_get_histogram(pass, thread_index + 1)
                                               : estimated_starts + 1,
               bucket_count * sizeof(uint64_t));
    SL_FOR_EACH_PART(thread_index, pass->thread_team) {
        thread_regions regions = {.job = job,
                                  .ends = ends[thread_index],
                                  .histogram = sl_get_histogram(pass, thread_index)};
        sl_scatter_part(job, pass, thread_index, update_regions, &regions);
    }
}

/* With over a quarter of the blocks dirty, a second scatter by the exact counts is faster. */
static bool should_repair_in_place(const sl_job *job) {
    const uint64_t block_count = job->request.count / SL_BLOCK_SIZE;
    uint64_t dirty_count = 0;
    for (uint64_t block = 0; block < block_count; block++)
        dirty_count += job->dirty_blocks[block];
    return dirty_count <= block_count / 4;
}

static bool supports_job(const sl_job *job) {
    return job->request.unstable && !sl_is_in_place(job) && !job->request.has_separate_keys &&
           sl_fits_in_buckets(job, SL_MAX_SAMPLED_BUCKETS) &&
           sl_can_use_write_buffers(job, SL_MAX_SAMPLED_BUCKETS);
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    const uint32_t bucket_count = sl_get_bucket_count(job, SL_MAX_SAMPLED_BUCKETS);
    sl_allocate_swap_scratch(job, arena, sl_compute_pass_scratch_bytes(job, bucket_count));
    job->region_ends = sl_arena_allocate(arena, job->thread_team.thread_count *
                                                    sizeof(uint64_t[SL_MAX_SAMPLED_BUCKETS]));
}

static uint64_t sort_records(const sl_job *job) {
    const sl_request *request = &job->request;
    const sl_thread_team thread_team = job->thread_team;
    const sl_segment full_segment = sl_get_full_segment(job);
    const sl_digit digit = sl_get_leading_digit(full_segment, SL_DIGIT_BITS);
    const sl_pass pass =
        sl_create_pass(job, thread_team, &request->in, &request->out, full_segment, digit);
    uint64_t estimated_starts[SL_MAX_SAMPLED_BUCKETS + 1],
        bucket_starts[SL_MAX_SAMPLED_BUCKETS + 1];

    memset(job->dirty_blocks, false, request->count / SL_BLOCK_SIZE + 1);
    sl_estimate_histograms(job, &pass);
    sl_scan_histograms(&pass, estimated_starts, digit.bucket_count + 1);
    scatter_by_estimate(job, &pass, estimated_starts);
    sl_scan_histograms(&pass, bucket_starts, digit.bucket_count + 1);
    sl_mark_boundary_mismatches(job, digit.bucket_count, estimated_starts, bucket_starts);
    job->control->has_repeated_scatter = !should_repair_in_place(job);
    if (job->control->has_repeated_scatter)
        sl_scatter_segment(job, &pass);
    else
        sl_swap_with_exact_starts(job, thread_team, digit, bucket_starts);
    return sl_write_offsets_from_starts(job, bucket_starts);
}

const sl_algorithm sl_sampled_counting_sort = {"sampled-counting", supports_job, allocate_scratch,
                                               sort_records};
