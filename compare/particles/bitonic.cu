/* A stable GPU record sort: bitonic sort of packed (bucket index, record index) words, with the
 * bucket index in the high bits, followed by a gather. */
#include "compare/harness/sorter.h"
#include "gpu/counting/launch.h"
#include "gpu/runtime/device.h"
#include "sortlab/rows_gpu.h"

namespace {

constexpr unsigned BLOCK_THREADS = 256;

template <typename Word>
__global__ void pack_keys_and_indices(const char *records, sl_record_layout layout, uint32_t count,
                                      unsigned index_bits, Word *words) {
    const uint32_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (i < count)
        words[i] =
            Word(sl_get_record_bucket_index(&layout, records + i * layout.size) << index_bits | i);
}

template <typename Word>
__global__ void extract_indices(Word *words, uint32_t count, unsigned index_bits) {
    const uint32_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (i < count)
        words[i] &= (Word(1) << index_bits) - 1;
}

unsigned get_index_bits(const sl_trial *trial) {
    return sl_get_bit_length(trial->workload->count - 1);
}

unsigned get_word_bits(const sl_trial *trial) {
    return get_index_bits(trial) + sl_get_bit_length(trial->workload->layout.bucket_map.last_index);
}

template <typename Word>
sortlab_status sort_and_gather_records(sl_trial *trial, sortlab_value_type type,
                                       sortlab_error *error) {
    auto *words = reinterpret_cast<Word *>(trial->scratch);
    const auto count = uint32_t(trial->count);
    pack_keys_and_indices<<<count / BLOCK_THREADS + 1, BLOCK_THREADS>>>(
        trial->in, trial->workload->layout, count, get_index_bits(trial), words);
    SL_TRY(sortlab_gpu_bitonic({count, type, false}, words, words, nullptr, error));
    extract_indices<<<count / BLOCK_THREADS + 1, BLOCK_THREADS>>>(words, count,
                                                                  get_index_bits(trial));
    const sortlab_gather_spec gather_spec = {count, trial->workload->layout.size, words,
                                             sizeof *words};
    SL_CUDA_TRY(cudaGetLastError(), "starting a kernel", error);
    return sl_convert_cuda_error(sl_launch_gather(&gather_spec, trial->in, trial->out, nullptr),
                                 "starting the gather", error);
}

sortlab_status plan_bitonic_sort(sl_trial *trial, sortlab_error *error) {
    trial->scratch_size = trial->count * (get_word_bits(trial) <= 32 ? 4 : 8);
    return get_word_bits(trial) <= 64
               ? SORTLAB_OK
               : SL_REJECT_TRIAL(error, "needs key and index to fit 64 bits");
}

sortlab_status run_bitonic_sort(sl_trial *trial, sortlab_error *error) {
    return get_word_bits(trial) <= 32
               ? sort_and_gather_records<uint32_t>(trial, SORTLAB_UINT32, error)
               : sort_and_gather_records<uint64_t>(trial, SORTLAB_UINT64, error);
}

} // namespace

SL_DEFINE_SORTER(sl_bitonic_particles) = {plan_bitonic_sort, run_bitonic_sort};
