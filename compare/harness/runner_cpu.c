/* The CPU runner, which measures wall-clock time, and the CPU copy baseline. */
#include "compare/harness/runner.h"

#include "counting/copy.h"
#include "counting/kernels/move.h"
#include "counting/tuning.h"
#include "support/clock.h"
#include "support/memory.h"

#include <stdlib.h>

/* Fills `buffer` with SL_POISON_BYTE. A large buffer is written with non-temporal stores from a
 * small block, because memset would first read each cache line. */
static void poison_buffer(char *buffer, size_t size) {
    char block[1 << 15];
    memset(block, SL_POISON_BYTE, sizeof block);
    const sl_move_kernels *kernels = SL_ISA_SELECT(sl_move_kernels);
#pragma omp parallel for if (sl_limit_threads_by_bytes(sl_create_thread_team(0), size)             \
                                 .thread_count > 1)
    for (size_t offset = 0; offset < size; offset += sizeof block) {
        if (size > SL_STREAMING_THRESHOLD_BYTES)
            kernels->copy_nontemporal(buffer + offset, block, sl_min(sizeof block, size - offset));
        else
            memcpy(buffer + offset, block, sl_min(sizeof block, size - offset));
    }
}

static sortlab_status get_available_bytes(uint64_t *bytes, sortlab_error *error) {
    (void)error;
    *bytes = sl_get_available_memory();
    return SORTLAB_OK;
}

static sortlab_status open_runner(sl_runner *runner, size_t scratch_size, sortlab_error *error) {
    const size_t bytes = sl_get_workload_bytes(runner->workload);
    runner->out = sl_allocate_array(bytes, 1);
    runner->scratch = sl_allocate_array(scratch_size, 1);
    if (!runner->out || !runner->scratch)
        return SL_OUT_OF_MEMORY(error);
    /* Prefault the scratch pages, up to the input size: sorters that request more than that touch
     * only part of it. */
    poison_buffer(runner->scratch, sl_min(scratch_size, bytes));
    return SORTLAB_OK;
}

static sortlab_status load_input(sl_runner *runner, sortlab_error *error) {
    (void)error;
    runner->in = runner->workload->input;
    runner->bucket_indices = runner->workload->bucket_indices;
    return SORTLAB_OK;
}

static sortlab_status time_sorter(sl_runner *runner, const sl_sorter *sorter, sl_trial *trial,
                                  double *elapsed_ms, sortlab_error *error) {
    const size_t bytes = trial->count * runner->workload->layout.size;
    if (sorter->traits & SL_IN_PLACE)
        sl_copy_in_parallel(runner->out, runner->in, bytes, sl_create_thread_team(0));
    else
        poison_buffer(runner->out, bytes);
    if (sorter->ops->prepare_trial)
        SL_TRY(sorter->ops->prepare_trial(trial, error));
    const double start = sl_get_monotonic_seconds();
    const sortlab_status status = sorter->ops->run_trial(trial, error);
    *elapsed_ms = 1e3 * (sl_get_monotonic_seconds() - start);
    return status;
}

static sortlab_status compute_fingerprint(sl_runner *runner, sl_fingerprint *fingerprint,
                                          sortlab_error *error) {
    (void)error;
    *fingerprint = sl_compute_fingerprint_on_cpu(&runner->workload->layout, runner->out,
                                                 runner->workload->count);
    return SORTLAB_OK;
}

static void close_runner(sl_runner *runner) {
    free(runner->out);
    free(runner->scratch);
}

const sl_runner_ops sl_cpu_runner_ops = {get_available_bytes, open_runner,         load_input,
                                         time_sorter,         compute_fingerprint, close_runner};

static sortlab_status copy_records(sl_trial *trial, sortlab_error *error) {
    (void)error;
    sl_copy_in_parallel(trial->out, trial->in, trial->count * trial->workload->layout.size,
                        sl_create_thread_team(0));
    return SORTLAB_OK;
}

SL_DEFINE_SORTER(sl_cpu_copy_baseline) = {.run_trial = copy_records};
