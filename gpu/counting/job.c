/* The steps that the GPU sort algorithms share. */
#include "gpu/counting/job.h"

#include <assert.h>

sl_tile_pass sl_gpu_create_pass(sl_gpu_job *job, uint64_t tile_count, uint32_t bucket_count) {
    const sl_request *request = job->request;
    assert(bucket_count > 0 && bucket_count <= SL_GPU_MAX_TILE_BUCKETS);
    const uint64_t group_count = tile_count / SL_GPU_TILES_PER_GROUP + 1;
    sl_tile_pass pass = {
        .count = request->count,
        .record_size = (uint32_t)request->element_size,
        .records = request->in.records,
        .keys = sl_make_device_keys(&request->in, request->bucket_map),
        .has_embedded_keys = !request->has_separate_keys,
        .records_out = request->out.records,
        .keys_out = sl_get_separate_output_keys(request),
        .digit_mask = UINT32_MAX,
        .bucket_count = bucket_count,
        .key_check = job->key_check,
    };
    pass.tile_histograms = (uint16_t *)sl_arena_allocate(
        &job->arena, group_count * SL_GPU_TILES_PER_GROUP * bucket_count * 2);
    pass.group_histograms =
        (uint64_t *)sl_arena_allocate(&job->arena, group_count * bucket_count * 8);
    pass.bucket_totals = (uint64_t *)sl_arena_allocate(&job->arena, (size_t)bucket_count * 8);
    return pass;
}

cudaError_t sl_gpu_find_offsets(const sl_gpu_job *job, sl_device_keys sorted_keys) {
    const sl_request *request = job->request;
    return sl_launch_offset_search(sorted_keys, request->count, request->offsets,
                                   request->offset_count, job->stream);
}
