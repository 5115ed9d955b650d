/* Callbacks shared by the row sorters for workloads with a payload. */
#include "compare/rows/payload.h"

#include "gpu/runtime/device.h"

sortlab_status sl_copy_row_keys_to_gpu(sl_trial *trial, sortlab_error *error) {
    if (!trial->workload->has_payload)
        return SORTLAB_OK;
    return sl_gpu_copy(trial->scratch, trial->in, trial->count * trial->workload->layout.size,
                       error);
}

sortlab_status sl_reject_payload(sl_trial *trial, sortlab_error *error) {
    return trial->workload->has_payload ? SL_REJECT_TRIAL(error, "carries no payload") : SORTLAB_OK;
}
