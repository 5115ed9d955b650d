/* sortlab's sorting network executors on each row. Plan creation is not timed. */
#include "compare/rows/payload.h"
#include "compare/rows/rows.h"
#include "sortlab/rows_gpu.h"
#include "sortlab/schedule.h"

static sortlab_status plan_network(sl_trial *trial, sl_device device,
                                   const sortlab_network *network, sortlab_error *error) {
    const size_t value_size = trial->workload->layout.size;
    const sortlab_rows_spec spec = {value_size == 8 ? SORTLAB_INT64 : SORTLAB_INT32,
                                    trial->workload->has_payload ? value_size : 0, false};
    trial->harness_scratch_size = trial->scratch_size =
        (device == SL_GPU ? 2 : 1) * sl_get_row_keys_size(trial);
    sortlab_rows_plan *cpu_plan = NULL;
    sortlab_gpu_rows_plan *gpu_plan = NULL;
    SL_TRY(device == SL_GPU ? sortlab_gpu_rows_plan_create(&gpu_plan, network, spec, error)
                            : sortlab_rows_plan_create(&cpu_plan, network, spec, error));
    trial->state = device == SL_GPU ? (void *)gpu_plan : cpu_plan;
    return SORTLAB_OK;
}

/* A NULL `scheme` selects the workload's network. */
static sortlab_status plan_scheme(sl_trial *trial, sl_device device, const char *scheme,
                                  sortlab_error *error) {
    if (!scheme)
        return plan_network(trial, device, trial->workload->network, error);
    sortlab_network network;
    SL_TRY(sortlab_schedule_parse(
        &network, scheme, (sortlab_schedule_options){.wires = trial->workload->network->wires},
        error));
    const sortlab_status status = plan_network(trial, device, &network, error);
    sortlab_network_free(&network);
    return status;
}

static sortlab_status copy_keys(sl_trial *trial, sortlab_error *error) {
    (void)error;
    if (trial->workload->has_payload)
        memcpy(trial->scratch, trial->in, trial->count * trial->workload->layout.size);
    return SORTLAB_OK;
}

static sortlab_status run_network_on_cpu(sl_trial *trial, sortlab_error *error) {
    char *payload = trial->workload->has_payload ? trial->out : NULL,
         *keys = payload ? trial->scratch : trial->out;
    return sortlab_rows_run(
        trial->state,
        &(sortlab_rows){sl_get_trial_row_count(trial), keys, keys, payload, payload, NULL}, error);
}

static sortlab_status run_network_on_gpu(sl_trial *trial, sortlab_error *error) {
    sortlab_rows rows = {sl_get_trial_row_count(trial), trial->in, trial->out};
    if (trial->workload->has_payload)
        rows =
            (sortlab_rows){rows.count, trial->scratch, trial->scratch + sl_get_row_keys_size(trial),
                           trial->in,  trial->out,     NULL};
    return sortlab_gpu_rows_run(trial->state, &rows, NULL, error);
}

static void release_cpu_plan(sl_trial *trial) {
    sortlab_rows_plan_free(trial->state);
}

static void release_gpu_plan(sl_trial *trial) {
    sortlab_gpu_rows_plan_free(trial->state);
}

#define DEFINE_NETWORK_SORTERS(name, scheme)                                                       \
    static sortlab_status plan_cpu_##name(sl_trial *trial, sortlab_error *error) {                 \
        return plan_scheme(trial, SL_CPU, scheme, error);                                          \
    }                                                                                              \
    static sortlab_status plan_gpu_##name(sl_trial *trial, sortlab_error *error) {                 \
        return plan_scheme(trial, SL_GPU, scheme, error);                                          \
    }                                                                                              \
    SL_DEFINE_SORTER(sl_cpu_##name) = {plan_cpu_##name, run_network_on_cpu, NULL, copy_keys,       \
                                       release_cpu_plan};                                          \
    SL_DEFINE_SORTER(sl_gpu_##name) = {plan_gpu_##name, run_network_on_gpu, NULL,                  \
                                       sl_copy_row_keys_to_gpu, release_gpu_plan}

DEFINE_NETWORK_SORTERS(network, NULL);
DEFINE_NETWORK_SORTERS(linear, "linear");
DEFINE_NETWORK_SORTERS(ring, "ring");
DEFINE_NETWORK_SORTERS(hybrid, "hybrid");
