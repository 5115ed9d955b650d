/* Row sorts with a payload.
 *
 * The workload's values serve as the payload. The keys are a copy of them at the start of the
 * scratch, made before the timer starts, so verifying the output verifies both keys and payload. */
#pragma once

#include "compare/harness/sorter.h"

/* The size in bytes of one key array in the scratch; 0 without a payload. */
static inline size_t sl_get_row_keys_size(const sl_trial *trial) {
    return trial->workload->has_payload ? sl_round_up(sl_get_workload_bytes(trial->workload), 256)
                                        : 0;
}

/* A prepare_trial callback that initializes the key array on the GPU. */
SL_EXTERN sortlab_status sl_copy_row_keys_to_gpu(sl_trial *trial, sortlab_error *error);

/* A plan_trial callback for a sorter that does not support a payload. */
SL_EXTERN sortlab_status sl_reject_payload(sl_trial *trial, sortlab_error *error);
