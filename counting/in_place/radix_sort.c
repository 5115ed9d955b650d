/* In-place MSD radix sort: American flag passes until a bucket fits in cache, where the leaf sort
 * finishes it. */
#include "counting/in_place/algorithms.h"

#include "counting/in_place/swap_pass.h"
#include "counting/leaf.h"
#include "counting/offsets.h"

uint64_t sl_compute_max_in_place_leaf_records(const sl_job *job) {
    enum { MIN_LEAF_RECORDS = 1024, LEAF_BYTES_PER_RECORD = 32, SMALL_LEAF_BYTES = 384 << 10 };
    const sl_request *request = &job->request;
    /* The pool's size, not the team's, or a smaller count could need more scratch. */
    const uint64_t thread_count = job->thread_team.pool_size;
    const uint64_t record_bytes = request->element_size + LEAF_BYTES_PER_RECORD;
    const uint64_t budget_bytes =
        sl_max(request->count / SL_IN_PLACE_LEAF_DIVISOR, SL_IN_PLACE_SCRATCH_RECORDS / 2) *
        request->element_size;
    /* Unless the leaves are small, all threads' leaves hold at most a quarter of the records. */
    const uint64_t budget_records =
        sl_min(budget_bytes / thread_count / record_bytes,
               sl_max(request->count / 4 / thread_count, SMALL_LEAF_BYTES / record_bytes));
    uint64_t record_count =
        sl_min(sl_compute_max_leaf_records(job), sl_max(budget_records, MIN_LEAF_RECORDS));
    /* One swap pass finishes such a key range, unless its buckets are small. */
    if (sl_fits_in_buckets(job, SL_MAX_IN_PLACE_BUCKETS))
        record_count = sl_min(record_count, (uint64_t)SL_MIN_IN_PLACE_BUCKET_RECORDS *
                                                sl_get_bucket_count(job, SL_MAX_IN_PLACE_BUCKETS));
    return record_count;
}

static void sort_segment(const sl_job *job, sl_thread_team thread_team, const sl_columns *columns,
                         sl_segment segment);

static void sort_unsorted_segment(const sl_job *job, sl_thread_team thread_team,
                                  sl_segment segment) {
    const sl_columns *columns = &job->request.out;
    if (sl_can_sort_as_leaf(job, thread_team, segment)) {
        sl_sort_leaf(job, thread_team, columns, segment);
        return;
    }
    /* Buckets should span several blocks, unless one digit can finish the segment. */
    const unsigned digit_bits =
        segment.span < SL_MAX_IN_PLACE_BUCKETS
            ? SL_IN_PLACE_DIGIT_BITS
            : (unsigned)sl_min(sl_get_bit_length(segment.count / 256) + 1, SL_IN_PLACE_DIGIT_BITS);
    const sl_digit digit = sl_get_leading_digit(segment, (unsigned)sl_max(digit_bits, 4));
    uint64_t bucket_starts[SL_MAX_IN_PLACE_BUCKETS + 1];
    sl_sort_by_digit_in_place(job, thread_team, segment, digit, bucket_starts);
    if (digit.shift)
        sl_sort_buckets(job, thread_team, columns, segment, digit, bucket_starts, sort_segment);
}

static void sort_segment(const sl_job *job, sl_thread_team thread_team, const sl_columns *columns,
                         sl_segment segment) {
    if (segment.span && !sl_is_segment_sorted(job, thread_team, columns, segment))
        sort_unsorted_segment(job, thread_team, segment);
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    job->max_leaf_records = sl_compute_max_in_place_leaf_records(job);
    sl_allocate_swap_scratch(job, arena, sl_compute_leaf_scratch_bytes(job));
}

static uint64_t sort_records(const sl_job *job) {
    sort_unsorted_segment(job, job->thread_team, sl_get_full_segment(job));
    return sl_write_offsets_from_keys(job, &job->request.out);
}

const sl_algorithm sl_in_place_radix_sort = {"in-place-radix", sl_is_in_place, allocate_scratch,
                                             sort_records};
