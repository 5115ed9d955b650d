/* CUB's radix sort: as in the paper (section 4.16), and in faster configurations. Bucket indices
 * start at 0, so sorting only their significant bits is correct. Input and output buffers never
 * alias, as CUB requires. */
#include "compare/harness/versions.hpp"
#include "compare/particles/record.hpp"
#include "gpu/counting/launch.h"
#include "gpu/runtime/device.h"
#include "support/arena.h"

#include <cub/device/device_radix_sort.cuh>

namespace {

int get_key_bit_count(const sl_trial *trial) {
    return int(sl_max(sl_get_bit_length(trial->workload->layout.bucket_map.last_index), 1));
}

uint32_t *allocate_words(sl_arena *arena, const sl_trial *trial) {
    return reinterpret_cast<uint32_t *>(
        sl_arena_allocate(arena, trial->workload->count * sizeof(uint32_t)));
}

/* If trial->scratch is NULL, only sets trial->scratch_size, so its callers also serve as
 * plan_trial. */
template <typename Value>
sortlab_status sort_pairs(sl_trial *trial, sl_arena arena, const uint32_t *keys, const Value *in,
                          Value *out, int key_bit_count, sortlab_error *error) {
    uint32_t *sorted_keys = allocate_words(&arena, trial);
    const size_t used_bytes = sl_arena_get_size(&arena);
    size_t temp_storage_bytes = trial->scratch ? trial->scratch_size - used_bytes : 0;
    SL_CUDA_TRY(cub::DeviceRadixSort::SortPairs(sl_arena_allocate(&arena, 0), temp_storage_bytes,
                                                keys, sorted_keys, in, out, int(trial->count), 0,
                                                key_bit_count),
                "sorting with CUB", error);
    trial->scratch_size = used_bytes + temp_storage_bytes;
    return SORTLAB_OK;
}

sortlab_status sort_records(sl_trial *trial, int key_bit_count, sortlab_error *error) {
    sortlab_status status = sl::validate_record_size(trial, error);
    sl::visit_records(trial, trial->out, [&](auto *out) {
        const auto *in = reinterpret_cast<const std::remove_pointer_t<decltype(out)> *>(trial->in);
        status = sort_pairs(trial, {trial->scratch, 0}, trial->bucket_indices, in, out,
                            key_bit_count, error);
    });
    return status;
}

sortlab_status sort_on_all_bits(sl_trial *trial, sortlab_error *error) {
    return sort_records(trial, 32, error);
}
sortlab_status sort_on_significant_bits(sl_trial *trial, sortlab_error *error) {
    return sort_records(trial, get_key_bit_count(trial), error);
}

/* Sets indices[i] = i and, unless `keys` is NULL, keys[i] to the bucket index of record i. */
__global__ void create_key_index_pairs(const char *records, sl_record_layout layout,
                                       sl_key_reader key_reader, uint32_t count, uint32_t *keys,
                                       uint32_t *indices) {
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    const char *record = records + i * layout.size;
    const bool is_word_aligned = (layout.size | layout.key_offset) % 4 == 0;
    indices[i] = i;
    if (keys)
        keys[i] = is_word_aligned ? sl_read_bucket_index(key_reader, record)
                                  : uint32_t(sl_get_record_bucket_index(&layout, record));
}

void launch_create_key_index_pairs(const sl_trial *trial, uint32_t *keys, uint32_t *indices) {
    constexpr unsigned BLOCK_THREADS = 256;
    create_key_index_pairs<<<unsigned(trial->count / BLOCK_THREADS + 1), BLOCK_THREADS>>>(
        trial->in, trial->workload->layout, sl_get_key_reader(trial), uint32_t(trial->count), keys,
        indices);
}

/* Sorts (key, index) pairs, then gathers the records with sortlab's kernel, whose accesses are
 * coalesced for any record size. */
sortlab_status sort_indices(sl_trial *trial, bool should_extract_keys, sortlab_error *error) {
    if (!trial->workload->bucket_indices)
        return SL_REJECT_TRIAL(error, "needs keys that span at most 32 bits");
    sl_arena arena = {trial->scratch, 0};
    uint32_t *indices = allocate_words(&arena, trial),
             *sorted_indices = allocate_words(&arena, trial);
    uint32_t *keys = should_extract_keys ? allocate_words(&arena, trial) : nullptr;
    if (keys)
        launch_create_key_index_pairs(trial, keys, indices);
    SL_TRY(sort_pairs<uint32_t>(trial, arena, should_extract_keys ? keys : trial->bucket_indices,
                                indices, sorted_indices, get_key_bit_count(trial), error));
    const sortlab_gather_spec gather_spec = {trial->count, trial->workload->layout.size,
                                             sorted_indices, sizeof *sorted_indices};
    if (!trial->scratch)
        return SORTLAB_OK;
    return sl_convert_cuda_error(sl_launch_gather(&gather_spec, trial->in, trial->out, nullptr),
                                 "starting the gather", error);
}

sortlab_status extract_and_sort_keys(sl_trial *trial, sortlab_error *error) {
    return sort_indices(trial, true, error);
}
sortlab_status sort_separate_keys(sl_trial *trial, sortlab_error *error) {
    return sort_indices(trial, false, error);
}

/* Untimed, because an application would reuse the identity indices across sorts. */
sortlab_status init_indices(sl_trial *trial, sortlab_error *error) {
    sl_arena arena = {trial->scratch, 0};
    launch_create_key_index_pairs(trial, nullptr, allocate_words(&arena, trial));
    return sl_convert_cuda_error(cudaGetLastError(), "numbering the records", error);
}

} // namespace

SL_DEFINE_SORTER(sl_cub_radix) = {sort_on_all_bits, sort_on_all_bits, SL_CUB_VERSION};
SL_DEFINE_SORTER(sl_cub_narrow) = {sort_on_significant_bits, sort_on_significant_bits,
                                   SL_CUB_VERSION};
SL_DEFINE_SORTER(sl_cub_index) = {extract_and_sort_keys, extract_and_sort_keys, SL_CUB_VERSION};
SL_DEFINE_SORTER(sl_cub_index_keys) = {sort_separate_keys, sort_separate_keys, SL_CUB_VERSION,
                                       init_indices};
