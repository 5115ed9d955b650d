/* Bucket offsets, from bucket starts or by exponential search in the sorted keys. */
#include "counting/offsets.h"

#include "counting/segments.h"

uint64_t sl_write_offsets_from_starts(const sl_job *job, const uint64_t *bucket_starts) {
    const sl_request *request = &job->request;
    for (uint64_t bucket = 0; bucket < request->offset_count; bucket++)
        request->offsets[bucket] =
            bucket_starts[sl_min(bucket, request->bucket_map.out_of_range_index + 1)];
    return request->count - bucket_starts[request->bucket_map.last_index + 1];
}

uint64_t sl_write_offsets_from_keys(const sl_job *job, const sl_columns *sorted) {
    const sl_request *request = &job->request;
    const sl_key_view keys = sl_get_key_view(job, sorted, 0);
    if (request->offsets) {
        const sl_segment all_buckets = {.count = request->offset_count - 1};
        const sl_thread_team thread_team =
            sl_limit_threads_by_bytes(job->thread_team, all_buckets.count * sizeof(uint64_t));
        request->offsets[0] = 0;
        SL_FOR_EACH_PART(part, thread_team) {
            const sl_segment subrange =
                sl_get_segment_part(all_buckets, thread_team.thread_count, part);
            for (uint64_t bucket = subrange.start, position = 0;
                 bucket < subrange.start + subrange.count; bucket++)
                request->offsets[bucket + 1] = position =
                    sl_find_upper_bound(keys, position, request->count, bucket);
        }
    }
    if (request->count == 0 ||
        sl_get_bucket_index(keys, request->count - 1) <= request->bucket_map.last_index)
        return 0;
    return request->count -
           sl_find_upper_bound(keys, 0, request->count, request->bucket_map.last_index);
}
