/* Algorithm selection and scratch sizing for the GPU record sort. See tuning.h for thresholds. */
#include "gpu/counting/dispatch.h"

#include "gpu/counting/pair_sort.h"
#include "gpu/counting/record_sort.h"
#include "gpu/runtime/device.h"

#include <assert.h>
#include <inttypes.h>

/* Whether one pass suffices for the whole key range. */
static bool is_single_digit(const sl_request *request) {
    return request->bucket_map.out_of_range_index < SL_GPU_MAX_TILE_BUCKETS;
}

static cudaError_t run_rank_sort(sl_gpu_job *job) {
    const sl_request *request = job->request;
    assert(request->count <= SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS);
    char *bucket_indices = sl_arena_allocate(&job->arena, request->count * sizeof(uint64_t));
    const sl_rank_sort sort = {
        .count = (uint32_t)request->count,
        .record_size = (uint32_t)request->element_size,
        .records = request->in.records,
        .keys = sl_make_device_keys(&request->in, request->bucket_map),
        .key_check = job->key_check,
        .records_out = request->out.records,
        .keys_out = sl_get_separate_output_keys(request),
        .sorted_bucket_indices = request->offsets ? (uint64_t *)bucket_indices : NULL,
    };
    if (!job->arena.memory)
        return cudaSuccess;
    const cudaError_t code = sl_launch_rank_sort(&sort, job->stream);
    return code == cudaSuccess
               ? sl_gpu_find_offsets(job,
                                     sl_make_bucket_index_keys(bucket_indices, sizeof(uint64_t)))
               : code;
}

/* `can_use_pairs` is a parameter because a scratch size must cover both alignments. */
static sl_gpu_algorithm select_algorithm(const sl_request *request, bool can_use_pairs) {
    if (sl_max(request->element_size, request->in.key_stride) > SL_GPU_MAX_TILED_RECORD_SIZE)
        return SL_GPU_INDIRECT_SORT;
    if (request->count <= (is_single_digit(request) ? SL_GPU_MAX_RANK_SORT_RECORDS
                                                    : SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS))
        return SL_GPU_RANK_SORT;
    const bool has_32_bit_indices = request->count <= UINT32_MAX;
    if (is_single_digit(request)) {
        const bool has_short_runs =
            request->bucket_map.out_of_range_index > SL_GPU_PAIR_PASS_BUCKET_THRESHOLD;
        if (can_use_pairs && has_32_bit_indices && has_short_runs &&
            request->count > SL_GPU_MAX_MEDIUM_PAIR_COUNT)
            return SL_GPU_PAIR_SORT;
        return sl_gpu_should_sample(request) ? SL_GPU_SAMPLED_PASS : SL_GPU_SINGLE_PASS;
    }
    if (!has_32_bit_indices)
        return SL_GPU_LSD_RADIX;
    if (can_use_pairs)
        return SL_GPU_PAIR_SORT;
    const uint64_t moved_bytes_per_record =
        (request->element_size +
         (request->has_separate_keys ? 2 * request->bucket_map.key_size : 0)) *
        sl_gpu_count_digits(request);
    return request->operation == SORTLAB_SORT &&
                   moved_bytes_per_record <= SL_GPU_MAX_RADIX_BYTES_PER_RECORD
               ? SL_GPU_LSD_RADIX
               : SL_GPU_INDIRECT_SORT;
}

sl_gpu_algorithm sl_gpu_select_algorithm(const sl_request *request) {
    return select_algorithm(request, sl_gpu_can_use_pairs(request));
}

static cudaError_t run_algorithm(sl_gpu_algorithm algorithm, sl_gpu_job *job) {
    static cudaError_t (*const sort_functions[])(sl_gpu_job *) = {
        [SL_GPU_RANK_SORT] = run_rank_sort,          [SL_GPU_SINGLE_PASS] = sl_gpu_sort_single_pass,
        [SL_GPU_SAMPLED_PASS] = sl_gpu_sort_sampled, [SL_GPU_LSD_RADIX] = sl_gpu_sort_lsd_radix,
        [SL_GPU_PAIR_SORT] = sl_gpu_sort_pairs,      [SL_GPU_INDIRECT_SORT] = sl_gpu_sort_indirect,
    };
    assert(algorithm < SL_LENGTH(sort_functions));
    return sort_functions[algorithm](job);
}

/* The status word is the first allocation of the arena. */
uint64_t *sl_gpu_get_status_word(void *scratch) {
    return (uint64_t *)sl_arena_allocate(&(sl_arena){.memory = scratch}, sizeof(uint64_t));
}

static sl_gpu_job make_job(const sl_request *request, void *scratch, uint64_t *bad_index,
                           cudaStream_t stream) {
    const sl_bucket_map *bucket_map = &request->bucket_map;
    return (sl_gpu_job){request,
                        {scratch, .used_bytes = SL_ARENA_ALIGNMENT}, /* Past the status word. */
                        {bad_index, request->outside_last ? bucket_map->out_of_range_index
                                                          : bucket_map->last_index},
                        stream};
}

static sortlab_status update_max_scratch_size(const sl_request *request, bool can_use_pairs,
                                              size_t *scratch_bytes, sortlab_error *error) {
    const sl_gpu_algorithm algorithm = select_algorithm(request, can_use_pairs);
    if (request->count > UINT32_MAX && algorithm == SL_GPU_INDIRECT_SORT)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "count is %" PRIu64
                       "; the GPU's limit is 2^32 - 1 for a record_size over %d",
                       request->count, SL_GPU_MAX_TILED_RECORD_SIZE);
    sl_gpu_job job = make_job(request, NULL, NULL, NULL);
    (void)run_algorithm(algorithm, &job); /* Sizing cannot fail. */
    *scratch_bytes = sl_max(*scratch_bytes, sl_arena_get_size(&job.arena));
    return SORTLAB_OK;
}

sortlab_status sl_gpu_compute_scratch_size(const sl_request *request, size_t *scratch_bytes,
                                           sortlab_error *error) {
    *scratch_bytes = 0;
    return update_max_scratch_size(request, sl_gpu_can_use_pairs(request), scratch_bytes, error);
}

sortlab_status sl_gpu_compute_max_scratch_size(const sl_request *request, size_t *scratch_bytes,
                                               sortlab_error *error) {
    assert(!request->in.records && !request->in.keys && !request->out.records);
    /* An algorithm's scratch size grows with the count, so test the largest count of each. */
    const uint64_t record_counts[] = {request->count, UINT32_MAX, SL_GPU_MAX_RANK_SORT_RECORDS,
                                      SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS};
    for (size_t i = 0; i < SL_LENGTH(record_counts); i++) {
        sl_request smaller_request = *request;
        smaller_request.count = sl_min(record_counts[i], request->count);
        SL_TRY(update_max_scratch_size(&smaller_request, false, scratch_bytes, error));
        SL_TRY(update_max_scratch_size(&smaller_request, sl_gpu_can_use_pairs(request),
                                       scratch_bytes, error));
    }
    return SORTLAB_OK;
}

static cudaError_t sort_empty_input(sl_gpu_job *job) {
    const sl_request *request = job->request;
    const cudaError_t code = job->key_check.bad_index
                                 ? cudaMemsetAsync(job->key_check.bad_index, 0xFF, 8, job->stream)
                                 : cudaSuccess;
    if (code != cudaSuccess || !request->offsets)
        return code;
    return cudaMemsetAsync(request->offsets, 0, request->offset_count * 8, job->stream);
}

sortlab_status sl_gpu_enqueue_sort(const sl_request *request, void *scratch, uint64_t *bad_index,
                                   sortlab_stream stream, sortlab_error *error) {
    assert(scratch); /* Otherwise the algorithm would only compute its scratch size. */
    sl_gpu_job job = make_job(request, scratch, bad_index, stream);
    const cudaError_t code = request->count ? run_algorithm(sl_gpu_select_algorithm(request), &job)
                                            : sort_empty_input(&job);
    return sl_convert_cuda_error((int)code, "starting the sort", error);
}
