/* Sections 4.13 to 4.15: the old TPT3 algorithm with one GPU thread per bin. */
#include "compare/particles/bin_partition.h"
#include "compare/particles/bins_gpu.cuh"

#include <cstdlib>

namespace {

constexpr unsigned IN_PLACE_FLAGS = SL_BINS_INDICES | SL_BINS_BUCKET_ARRAYS;
constexpr unsigned OUT_OF_PLACE_FLAGS = SL_BINS_INDICES | SL_BINS_INPUT_COPY;
constexpr uint32_t MAX_BLOCK_THREADS = 1024, MAX_SHARED_BYTES = 48 << 10;

enum class bin_phase { partition, copy_runs, copy_runs_back };

template <bin_phase PHASE>
__global__ void run_bin_phase(sl_bins bins, uint32_t first_bin, uint32_t end_bin) {
    const uint32_t bin = first_bin + blockIdx.x * blockDim.x + threadIdx.x;
    if (bin >= end_bin)
        return;
    if (PHASE == bin_phase::partition)
        sl_sort_bin_by_partitioning(&bins, bin);
    else if (PHASE == bin_phase::copy_runs)
        sl_copy_key_runs(&bins, bin);
    else
        sl_copy_key_runs_back(&bins, bin);
}

/* Divides the bins among `streams`. They are blocking streams, so each synchronizes implicitly with
 * the default stream. */
template <bin_phase PHASE>
void launch_bin_phase(const sl_bins &bins, const cudaStream_t *streams, uint32_t stream_count) {
    for (uint32_t i = 0; i < stream_count; i++) {
        const auto first_bin = uint32_t(sl_get_part_start(bins.bin_count, stream_count, i)),
                   end_bin = uint32_t(sl_get_part_start(bins.bin_count, stream_count, i + 1));
        if (first_bin < end_bin)
            run_bin_phase<PHASE>
                <<<unsigned(sl_divide_up(end_bin - first_bin, SL_BIN_BLOCK_THREADS)),
                   SL_BIN_BLOCK_THREADS, 0, streams[i]>>>(bins, first_bin, end_bin);
    }
}

sortlab_status sort_on_streams(const sl_trial *trial, unsigned buffer_flags,
                               const cudaStream_t *streams, uint32_t stream_count,
                               sortlab_error *error) {
    const sl_bins bins = sl_get_bins(trial, buffer_flags);
    launch_bin_phase<bin_phase::partition>(bins, streams, stream_count);
    SL_TRY(sl_scan_bin_counters_on_gpu(trial, bins, error));
    launch_bin_phase<bin_phase::copy_runs>(bins, streams, stream_count);
    if (bins.bucket_arrays)
        launch_bin_phase<bin_phase::copy_runs_back>(bins, streams, stream_count);
    return sl_get_launch_status(error);
}

sortlab_status plan_global_memory_sort(sl_trial *trial, sortlab_error *error) {
    return sl_plan_gpu_bins(trial, IN_PLACE_FLAGS, error);
}

sortlab_status run_global_memory_sort(sl_trial *trial, sortlab_error *error) {
    cudaStream_t default_stream = nullptr;
    return sort_on_streams(trial, IN_PLACE_FLAGS, &default_stream, 1, error);
}

__global__ __launch_bounds__(MAX_BLOCK_THREADS) void sort_in_one_block(sl_bins bins) {
    extern __shared__ uint32_t counters[];
    bins.counters = counters;
    sl_sort_bin_by_partitioning(&bins, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0)
        sl_scan_bin_counters(&bins);
    __syncthreads();
    sl_copy_key_runs(&bins, threadIdx.x);
    __syncthreads();
    sl_copy_key_runs_back(&bins, threadIdx.x);
}

size_t get_counter_bytes(const sl_bins &bins) {
    return sl_get_bin_counter_count(&bins) * sizeof *bins.counters;
}

sortlab_status plan_shared_memory_sort(sl_trial *trial, sortlab_error *error) {
    SL_TRY(sl_plan_bins(trial, SL_GPU, IN_PLACE_FLAGS, error));
    if (trial->bin_count > MAX_BLOCK_THREADS ||
        get_counter_bytes(sl_get_bins(trial, IN_PLACE_FLAGS)) > MAX_SHARED_BYTES)
        return SL_REJECT_TRIAL(error, "one block holds at most 1024 bins, and 48 KiB of counters");
    return SORTLAB_OK;
}

sortlab_status run_shared_memory_sort(sl_trial *trial, sortlab_error *error) {
    const sl_bins bins = sl_get_bins(trial, IN_PLACE_FLAGS);
    sort_in_one_block<<<1, bins.bin_count, get_counter_bytes(bins)>>>(bins);
    return sl_get_launch_status(error);
}

void release_streams(sl_trial *trial) {
    auto *streams = static_cast<cudaStream_t *>(trial->state);
    for (uint32_t i = 0; i < trial->stream_count && streams[i]; i++)
        cudaStreamDestroy(streams[i]);
    free(trial->state);
}

sortlab_status plan_multi_stream_sort(sl_trial *trial, sortlab_error *error) {
    SL_TRY(sl_plan_gpu_bins(trial, OUT_OF_PLACE_FLAGS, error));
    trial->state = calloc(trial->stream_count, sizeof(cudaStream_t));
    if (!trial->state)
        return SL_OUT_OF_MEMORY(error);
    cudaError_t cuda_error = cudaSuccess;
    for (uint32_t i = 0; i < trial->stream_count && cuda_error == cudaSuccess; i++)
        cuda_error = cudaStreamCreate(static_cast<cudaStream_t *>(trial->state) + i);
    if (cuda_error != cudaSuccess)
        release_streams(trial);
    return sl_convert_cuda_error(cuda_error, "making a stream", error);
}

sortlab_status run_multi_stream_sort(sl_trial *trial, sortlab_error *error) {
    return sort_on_streams(trial, OUT_OF_PLACE_FLAGS,
                           static_cast<const cudaStream_t *>(trial->state), trial->stream_count,
                           error);
}

} // namespace

SL_DEFINE_SORTER(sl_old_tpt3_global) = {plan_global_memory_sort, run_global_memory_sort};
SL_DEFINE_SORTER(sl_old_tpt3_shared) = {plan_shared_memory_sort, run_shared_memory_sort};
SL_DEFINE_SORTER(sl_old_tpt3_streams) = {plan_multi_stream_sort, run_multi_stream_sort, nullptr,
                                         sl_copy_input_on_gpu, release_streams};
