/* Serial in-place sort of a small input with few buckets; see kernels/partition_isa.c. */
#include "counting/in_place/algorithms.h"

#include "counting/kernels/tiles.h"
#include "counting/offsets.h"

static bool supports_job(const sl_job *job) {
    return sl_is_in_place(job) && sl_fits_in_buckets(job, SL_MAX_MATCH_MASK_BUCKETS) &&
           job->request.count <= SL_MAX_PARTITION_RECORDS;
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    sl_allocate_thread_scratch(job, arena, 0, sl_round_up(job->request.count, SL_TILE_SIZE));
}

static uint64_t sort_records(const sl_job *job) {
    const sl_request *request = &job->request;
    const sl_partition partition = {
        .key_kernels = job->key_kernels,
        .keys = sl_get_key_view(job, &request->out, 0),
        .digit = {.bucket_count = sl_get_bucket_count(job, SL_MAX_MATCH_MASK_BUCKETS)},
        .records = request->out.records,
        .separate_keys = sl_get_separate_output_keys(request),
        .record_size = request->element_size,
        .count = request->count,
        .digits = (uint8_t *)job->thread_scratch};
    uint64_t bucket_starts[SL_MAX_MATCH_MASK_BUCKETS + 1];
    job->partition_records(&partition, bucket_starts);
    return sl_write_offsets_from_starts(job, bucket_starts);
}

const sl_algorithm sl_partition_sort = {"partition", supports_job, allocate_scratch, sort_records};
