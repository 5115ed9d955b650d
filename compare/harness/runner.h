/* The device interface of the harness: a runner owns one device's buffers, times a sorter on them
 * and fingerprints the output. */
#pragma once

#include "compare/harness/sorter.h"

typedef struct sl_runner {
    const sl_workload *workload;
    bool includes_transfers; /* GPU times include the host-to-device and device-to-host copies. */
    char *in, *out, *scratch;
    uint32_t *bucket_indices;
    void *state;
} sl_runner;

typedef struct sl_runner_ops {
    /* Returns the device's available memory, or an error if the device is unusable. */
    sortlab_status (*get_available_bytes)(uint64_t *bytes, sortlab_error *error);
    sortlab_status (*open_runner)(sl_runner *runner, size_t scratch_size, sortlab_error *error);
    /* Makes the workload's current input available in runner->in. */
    sortlab_status (*load_input)(sl_runner *runner, sortlab_error *error);
    /* Resets runner->out (untimed), then times one call of the sorter's run_trial. */
    sortlab_status (*time_sorter)(sl_runner *runner, const sl_sorter *sorter, sl_trial *trial,
                                  double *elapsed_ms, sortlab_error *error);
    sortlab_status (*compute_fingerprint)(sl_runner *runner, sl_fingerprint *fingerprint,
                                          sortlab_error *error);
    void (*close_runner)(sl_runner *runner); /* Also called if open_runner failed. */
} sl_runner_ops;

extern const sl_runner_ops sl_cpu_runner_ops, sl_gpu_runner_ops;

/* The output buffer of an out-of-place sorter is filled with this byte before each run, so that a
 * previous sorter's output cannot pass verification. */
enum { SL_POISON_BYTE = 0xDB };
