/* The public CPU sort calls: validation, the key range, scratch allocation and error reports. */
#include "sortlab/counting.h"

#include "counting/api.h"
#include "counting/dispatch.h"
#include "counting/segments.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/units.h"

#include <stdlib.h>

static void update_min_max(const sl_job *job, sl_segment part, const sl_bucket_map *full_range_map,
                           uint64_t *min_index, uint64_t *max_index) {
    sl_key_view keys = sl_get_key_view(job, &job->request.in, part.start);
    keys.bucket_map = full_range_map;
    uint64_t low = 0, high = 0;
    job->key_kernels->find_min_max(keys, part.count, &low, &high);
    *min_index = sl_min(*min_index, low);
    *max_index = sl_max(*max_index, high);
}

static sortlab_key_range find_key_range(const sl_job *job, sortlab_key_type type) {
    if (job->request.count == 0)
        return (sortlab_key_range){0, 0};
    const sl_bucket_map full_range_map =
        sl_create_bucket_map(type, sl_get_full_key_range(type), false);
    const sl_segment full_segment = sl_get_full_segment(job);
    const sl_thread_team thread_team = sl_limit_thread_count(job->thread_team, full_segment.count);
    uint64_t min_index = UINT64_MAX, max_index = 0;
    if (thread_team.thread_count == 1) {
        update_min_max(job, full_segment, &full_range_map, &min_index, &max_index);
    } else {
        SL_FOR_EACH_PART(part, thread_team, reduction(min : min_index) reduction(max : max_index))
            update_min_max(job, sl_get_segment_part(full_segment, thread_team.thread_count, part),
                           &full_range_map, &min_index, &max_index);
    }
    return (sortlab_key_range){sl_map_full_range_bucket_to_key(type, min_index),
                               sl_map_full_range_bucket_to_key(type, max_index)};
}

static sortlab_status report_out_of_range_key(const sl_job *job, const sortlab_sort_spec *spec,
                                              sortlab_error *error) {
    const sl_request *request = &job->request;
    const sl_key_view keys = sl_get_key_view(job, &request->in, 0);
    uint64_t index = 0;
    while (sl_get_bucket_index(keys, index) <= request->bucket_map.last_index)
        index++;
    if (spec->bad_index)
        *spec->bad_index = index;
    return sl_report_bad_key(spec, index, keys.data + index * keys.stride, error);
}

sortlab_status sl_run_sort(const sortlab_sort_spec *spec, sortlab_operation operation,
                           const void *in, void *out, size_t index_size, sl_sort_control *control,
                           sortlab_error *error) {
    sl_job job = {.control = control};
    sl_request *request = &job.request;
    SL_TRY(sl_init_request(request, spec, operation, in, out, index_size, error));
    sl_init_job(&job, spec->threads);
    if (!spec->range) {
        request->bucket_map = sl_create_bucket_map(
            spec->key_type, find_key_range(&job, spec->key_type), spec->descending);
        sl_select_thread_count(&job);
    }
    /* The bound, so that the data's order never decides whether the scratch is accepted. */
    if (spec->scratch)
        SL_TRY(sl_validate_scratch(spec, sl_compute_max_scratch_bytes(&job, false), error));

    if (control->algorithm && !control->algorithm->supports_job(&job))
        return SL_FAIL(error, SORTLAB_INVALID, "algorithm %s does not support this request",
                       control->algorithm->name);
    if (!control->algorithm)
        control->algorithm = sl_select_algorithm(&job);
    const sl_algorithm *algorithm = control->algorithm;
    assert(algorithm->supports_job(&job));

    void *allocated_scratch = NULL;
    if (!spec->scratch) {
        const size_t scratch_bytes = sl_compute_scratch_bytes(&job, algorithm);
        allocated_scratch = sl_allocate_array(scratch_bytes, 1);
        if (!allocated_scratch)
            return SL_FAIL(error, SORTLAB_NO_MEMORY, "out of memory for %s of scratch",
                           sl_format_bytes((double)scratch_bytes).text);
    }
    sl_arena arena = {.memory = spec->scratch ? spec->scratch : allocated_scratch};
    algorithm->allocate_scratch(&job, &arena);
    assert(!spec->scratch || sl_arena_get_size(&arena) <= spec->scratch_size);

    if (sl_is_in_place(&job)) {
        /* Separate keys are sorted in place in `sorted_keys`. */
        if (request->in.keys != request->out.keys && request->count)
            memcpy(request->out.keys, request->in.keys,
                   request->count * request->bucket_map.key_size);
        request->in = request->out;
    }
    const uint64_t out_of_range_count = algorithm->sort_records(&job);
    free(allocated_scratch);
    if (out_of_range_count && !spec->outside_last)
        return report_out_of_range_key(&job, spec, error);
    if (spec->bad_index)
        *spec->bad_index = SORTLAB_NO_BAD_INDEX;
    return SORTLAB_OK;
}

sortlab_status sortlab_sort(const sortlab_sort_spec *spec, const void *in, void *out,
                            sortlab_error *error) {
    return sl_run_sort(spec, SORTLAB_SORT, in, out, 0, &(sl_sort_control){0}, error);
}

sortlab_status sortlab_sort_in_place(const sortlab_sort_spec *spec, void *records,
                                     sortlab_error *error) {
    return sl_run_sort(spec, SORTLAB_SORT_IN_PLACE, records, records, 0, &(sl_sort_control){0},
                       error);
}

sortlab_status sortlab_permutation(const sortlab_sort_spec *spec, const void *in, void *indices,
                                   size_t index_size, sortlab_error *error) {
    return sl_run_sort(spec, SORTLAB_PERMUTATION, in, indices, index_size, &(sl_sort_control){0},
                       error);
}

sortlab_status sortlab_find_range(const sortlab_sort_spec *spec, const void *in,
                                  sortlab_key_range *range, sortlab_error *error) {
    sl_job job = {0};
    SL_TRY(sl_init_key_request(&job.request, spec, in, error));
    if (!range)
        return SL_FAIL(error, SORTLAB_INVALID, "range is NULL");
    sl_init_job(&job, spec->threads);
    *range = find_key_range(&job, spec->key_type);
    return SORTLAB_OK;
}

sortlab_status sortlab_scratch_size(const sortlab_sort_spec *spec, sortlab_operation operation,
                                    size_t *size, sortlab_error *error) {
    sl_job job = {0};
    SL_TRY(sl_init_request_from_spec(&job.request, spec, operation, sizeof(uint64_t), error));
    if (!size)
        return SL_FAIL(error, SORTLAB_INVALID, "size is NULL");
    sl_init_job(&job, spec->threads);
    *size = sl_compute_max_scratch_bytes(&job, true);
    return SORTLAB_OK;
}
