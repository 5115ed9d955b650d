/* LSD radix sorts of (key, value) pairs. The value is a record of 4 or 8 bytes or, in the indirect
 * sort, the record's index. */
#include "gpu/counting/pair_sort.h"

#include <assert.h>

static_assert(1 << SL_GPU_PAIR_DIGIT_BITS <= SL_GPU_MAX_TILE_BUCKETS,
              "a tile must have a bucket for each digit value");
static_assert(SL_GPU_MEDIUM_PAIRS_PER_THREAD <= SL_GPU_LARGE_PAIRS_PER_THREAD &&
                  SL_GPU_MEDIUM_PAIRS_PER_THREAD <= SL_GPU_LARGE_WIDE_PAIRS_PER_THREAD,
              "the histograms for large counts are sized for medium tiles");

static unsigned compute_integer_size(unsigned bit_count) {
    return bit_count <= 8 ? 1 : bit_count <= 16 ? 2 : bit_count <= 32 ? 4 : 8;
}

static bool has_aligned_key_array(const sl_request *request) {
    return request->in.key_stride == request->bucket_map.key_size &&
           (uintptr_t)request->in.keys % request->bucket_map.key_size == 0;
}

/* Whether sorted keys are requested and the pair passes can write them directly. */
static bool can_output_keys(const sl_request *request) {
    return sl_get_separate_output_keys(request) && has_aligned_key_array(request) &&
           (uintptr_t)request->out.keys % request->bucket_map.key_size == 0;
}

/* Sorts `in`, or the record indices if it is NULL, least significant digit first. Unless sorted
 * keys or offsets are requested, each pass outputs only the bits of the bucket index that later
 * passes need. A bad key may sort into any bucket, because a separate bucket for it could cost
 * another pass. */
static cudaError_t run_pair_passes(sl_gpu_job *job, const char *in, char *out,
                                   uint32_t record_size) {
    const sl_request *request = job->request;
    const uint64_t count = request->count;
    assert(count <= UINT32_MAX);
    const unsigned bit_count =
        (unsigned)sl_max(sl_get_bit_length(job->key_check.max_valid_bucket), 1);
    const unsigned pass_count = (unsigned)sl_divide_up(bit_count, SL_GPU_PAIR_DIGIT_BITS);
    const unsigned digit_bits = (unsigned)sl_divide_up(bit_count, pass_count);
    const unsigned bucket_index_size =
        compute_integer_size(sl_get_bit_length(request->bucket_map.out_of_range_index));
    const unsigned max_key_size = request->has_separate_keys && pass_count > 1
                                      ? request->bucket_map.key_size
                                      : bucket_index_size;

    const uint64_t tile_count =
        sl_max(sl_min(count, SL_GPU_MAX_SMALL_PAIR_COUNT) / SL_GPU_SMALL_PAIRS_PER_THREAD,
               count / SL_GPU_MEDIUM_PAIRS_PER_THREAD) /
        SL_GPU_TILE_THREADS;
    sl_tile_pass pass = sl_gpu_create_pass(job, tile_count, 1U << digit_bits);
    char *records[2] = {out,
                        sl_arena_allocate(&job->arena, pass_count > 1 ? count * record_size : 0)};
    char *keys[2] = {sl_arena_allocate(&job->arena, pass_count > 1 ? count * max_key_size : 0),
                     sl_arena_allocate(&job->arena, count * max_key_size)};
    if (!job->arena.memory)
        return cudaSuccess;
    const bool outputs_keys = can_output_keys(request),
               keeps_all_bits = outputs_keys || request->offsets;
    keys[0] = outputs_keys ? request->out.keys : keys[0];
    pass.records = in;
    pass.record_size = record_size;
    pass.bucket_indices = has_aligned_key_array(request) ? NULL : keys[pass_count % 2];
    pass.bucket_index_size = bucket_index_size;
    if (pass_count == 1) {
        pass.offsets = request->offsets;
        pass.offset_count = (uint32_t)request->offset_count;
    }

    for (unsigned remaining_passes = pass_count, sorted_bits = 0; remaining_passes-- > 0;
         sorted_bits += digit_bits) {
        pass.bucket_count = 1U << sl_min(digit_bits, bit_count - sorted_bits);
        pass.digit_mask = pass.bucket_count - 1;
        pass.digit_shift = keeps_all_bits ? sorted_bits : 0;
        pass.records_out = records[remaining_passes % 2];
        pass.keys_out = remaining_passes || outputs_keys || (keeps_all_bits && pass_count > 1)
                            ? keys[remaining_passes % 2]
                            : NULL;
        pass.dropped_bits = keeps_all_bits ? 0 : digit_bits;
        pass.output_bucket_index_size =
            outputs_keys
                ? 0
                : compute_integer_size(keeps_all_bits ? bit_count : digit_bits * remaining_passes);
        assert(!pass.keys_out || pass.output_bucket_index_size <= max_key_size);
        const cudaError_t code = sl_launch_pair_pass(&pass, job->stream);
        if (code != cudaSuccess)
            return code;
        pass.records = pass.records_out;
        pass.keys.data = pass.keys_out;
        if (!outputs_keys)
            pass.keys = sl_make_bucket_index_keys(pass.keys_out, pass.output_bucket_index_size);
        pass.bucket_indices = NULL;
        pass.key_check.bad_index = NULL;
    }
    return pass_count > 1 ? sl_gpu_find_offsets(job, pass.keys) : cudaSuccess;
}

cudaError_t sl_gpu_sort_pairs(sl_gpu_job *job) {
    const sl_request *request = job->request;
    assert(sl_gpu_can_use_pairs(request));
    return run_pair_passes(job, request->in.records, request->out.records,
                           (uint32_t)request->element_size);
}

static cudaError_t gather_by_index(const sl_gpu_job *job, const char *indices, size_t index_size,
                                   const char *in, char *out, size_t element_size) {
    const sortlab_gather_spec spec = {.count = job->request->count,
                                      .element_size = element_size,
                                      .indices = indices,
                                      .index_size = index_size};
    return sl_launch_gather(&spec, in, out, job->stream);
}

cudaError_t sl_gpu_sort_indirect(sl_gpu_job *job) {
    const sl_request *request = job->request;
    const bool moves_records = request->operation == SORTLAB_SORT;
    const uint32_t index_size = moves_records ? sizeof(uint32_t) : (uint32_t)request->element_size;
    char *indices = moves_records ? sl_arena_allocate(&job->arena, request->count * index_size)
                                  : request->out.records;
    cudaError_t code = run_pair_passes(job, NULL, indices, index_size);
    if (!job->arena.memory)
        return code;
    if (code == cudaSuccess && sl_get_separate_output_keys(request) && !can_output_keys(request))
        code = gather_by_index(job, indices, index_size, request->in.keys, request->out.keys,
                               request->bucket_map.key_size);
    if (code == cudaSuccess && moves_records)
        code = gather_by_index(job, indices, index_size, request->in.records, request->out.records,
                               request->element_size);
    return code;
}

bool sl_gpu_can_use_pairs(const sl_request *request) {
    const uintptr_t addresses = (uintptr_t)request->in.records | (uintptr_t)request->out.records;
    return (request->element_size == 4 || request->element_size == 8) &&
           addresses % request->element_size == 0 &&
           (!sl_get_separate_output_keys(request) || can_output_keys(request));
}
