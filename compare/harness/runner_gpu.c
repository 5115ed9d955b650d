/* The GPU runner and the GPU copy baseline. A run is timed between two CUDA events, and the L2
 * cache is flushed before the first. */
#include "compare/harness/runner.h"

#include "gpu/runtime/device.h"

static sortlab_status get_available_bytes(uint64_t *bytes, sortlab_error *error) {
    sl_gpu_info info;
    SL_TRY(sl_gpu_get_info(&info, error));
    SL_TRY(sl_gpu_check_kernel_image(error));
    *bytes = info.free_bytes - sl_min(info.free_bytes, 4 * info.l2_cache_bytes);
    return SORTLAB_OK;
}

#if SL_HAVE_CUDA

#include <cuda_runtime_api.h>
#include <stdlib.h>

typedef struct gpu_state {
    cudaEvent_t start_event, stop_event;
    void *flush_buffer, *device_fingerprint, *pinned_in, *pinned_out;
    size_t flush_size;
} gpu_state;

static sortlab_status open_runner(sl_runner *runner, size_t scratch_size, sortlab_error *error) {
    const sl_workload *workload = runner->workload;
    const size_t bytes = sl_get_workload_bytes(workload);
    gpu_state *state = runner->state = calloc(1, sizeof *state);
    if (!state)
        return SL_OUT_OF_MEMORY(error);
    sl_gpu_info info;
    SL_TRY(sl_gpu_get_info(&info, error));
    state->flush_size = 2 * info.l2_cache_bytes;
    SL_TRY(sl_gpu_allocate(&state->flush_buffer, state->flush_size, error));
    SL_TRY(sl_gpu_allocate(&state->device_fingerprint, sizeof(sl_fingerprint), error));
    SL_TRY(sl_gpu_allocate((void **)&runner->in, bytes, error));
    SL_TRY(sl_gpu_allocate((void **)&runner->out, bytes, error));
    SL_TRY(sl_gpu_allocate((void **)&runner->scratch, scratch_size, error));
    if (workload->bucket_indices)
        SL_TRY(sl_gpu_allocate((void **)&runner->bucket_indices,
                               workload->count * sizeof *runner->bucket_indices, error));
    if (runner->includes_transfers) {
        SL_CUDA_TRY(cudaMallocHost(&state->pinned_in, bytes), "pinning memory", error);
        SL_CUDA_TRY(cudaMallocHost(&state->pinned_out, bytes), "pinning memory", error);
    }
    SL_CUDA_TRY(cudaEventCreate(&state->start_event), "creating an event", error);
    return sl_convert_cuda_error((int)cudaEventCreate(&state->stop_event), "creating an event",
                                 error);
}

static sortlab_status load_input(sl_runner *runner, sortlab_error *error) {
    const sl_workload *workload = runner->workload;
    const gpu_state *state = runner->state;
    if (runner->includes_transfers)
        memcpy(state->pinned_in, workload->input, sl_get_workload_bytes(workload));
    if (workload->bucket_indices)
        SL_TRY(sl_gpu_copy(runner->bucket_indices, workload->bucket_indices,
                           workload->count * sizeof *runner->bucket_indices, error));
    return sl_gpu_copy(runner->in, workload->input, sl_get_workload_bytes(workload), error);
}

static sortlab_status enqueue_copy(void *destination, const void *source, size_t bytes,
                                   sortlab_error *error) {
    return sl_convert_cuda_error(
        (int)cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, NULL), "copying",
        error);
}

static sortlab_status time_sorter(sl_runner *runner, const sl_sorter *sorter, sl_trial *trial,
                                  double *elapsed_ms, sortlab_error *error) {
    const gpu_state *state = runner->state;
    const size_t bytes = trial->count * runner->workload->layout.size;
    const bool in_place = sorter->traits & SL_IN_PLACE;
    if (in_place)
        SL_TRY(enqueue_copy(runner->out, runner->in, bytes, error));
    else
        SL_CUDA_TRY(cudaMemsetAsync(runner->out, SL_POISON_BYTE, bytes, NULL),
                    "clearing the output", error);
    if (sorter->ops->prepare_trial)
        SL_TRY(sorter->ops->prepare_trial(trial, error));
    SL_CUDA_TRY(cudaMemsetAsync(state->flush_buffer, 0, state->flush_size, NULL), "flushing L2",
                error);

    SL_CUDA_TRY(cudaEventRecord(state->start_event, NULL), "timing", error);
    if (runner->includes_transfers)
        SL_TRY(enqueue_copy(in_place ? runner->out : runner->in, state->pinned_in, bytes, error));
    SL_TRY(sorter->ops->run_trial(trial, error));
    if (runner->includes_transfers)
        SL_TRY(enqueue_copy(state->pinned_out, runner->out, bytes, error));
    SL_CUDA_TRY(cudaEventRecord(state->stop_event, NULL), "timing", error);

    float event_ms = 0;
    SL_CUDA_TRY(cudaEventSynchronize(state->stop_event), "sorting", error);
    SL_CUDA_TRY(cudaEventElapsedTime(&event_ms, state->start_event, state->stop_event), "timing",
                error);
    *elapsed_ms = event_ms;
    return SORTLAB_OK;
}

static sortlab_status compute_fingerprint(sl_runner *runner, sl_fingerprint *fingerprint,
                                          sortlab_error *error) {
    const sl_workload *workload = runner->workload;
    const gpu_state *state = runner->state;
    SL_CUDA_TRY(sl_compute_fingerprint_on_gpu(&workload->layout, runner->out, workload->count,
                                              state->device_fingerprint),
                "verifying the output", error);
    return sl_gpu_copy(fingerprint, state->device_fingerprint, sizeof *fingerprint, error);
}

static void close_runner(sl_runner *runner) {
    gpu_state *state = runner->state;
    if (!state)
        return;
    void *const buffers[] = {runner->in,          runner->out,
                             runner->scratch,     runner->bucket_indices,
                             state->flush_buffer, state->device_fingerprint};
    for (size_t i = 0; i < SL_LENGTH(buffers); i++)
        sl_gpu_free(buffers[i]);
    cudaFreeHost(state->pinned_in);
    cudaFreeHost(state->pinned_out);
    if (state->start_event)
        cudaEventDestroy(state->start_event);
    if (state->stop_event)
        cudaEventDestroy(state->stop_event);
    free(state);
}

const sl_runner_ops sl_gpu_runner_ops = {get_available_bytes, open_runner,         load_input,
                                         time_sorter,         compute_fingerprint, close_runner};

static sortlab_status copy_records(sl_trial *trial, sortlab_error *error) {
    return enqueue_copy(trial->out, trial->in, trial->count * trial->workload->layout.size, error);
}

SL_DEFINE_SORTER(sl_gpu_copy_baseline) = {.run_trial = copy_records};

#else

const sl_runner_ops sl_gpu_runner_ops = {.get_available_bytes = get_available_bytes};

#endif
