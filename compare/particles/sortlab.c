/* sortlab's record sorts, called through the public API with preallocated scratch. */
#include "compare/harness/sorter.h"

#include "sortlab/counting.h"
#include "sortlab/counting_gpu.h"

typedef enum sort_variant { STABLE, SEPARATE_KEYS, UNSTABLE, IN_PLACE } sort_variant;

/* The scratch starts with the word that spec.bad_index points to, which a GPU sort writes. */
enum { STATUS_BYTES = sizeof(uint64_t) };

static sortlab_sort_spec create_sort_spec(const sl_trial *trial, sort_variant variant,
                                          sortlab_key_range *range) {
    const sl_workload *workload = trial->workload;
    sortlab_sort_spec spec = {.count = trial->count,
                              .record_size = workload->layout.size,
                              .range = range,
                              .unstable = variant == UNSTABLE};
    if (variant == SEPARATE_KEYS) {
        *range = (sortlab_key_range){0, (int64_t)workload->layout.bucket_map.last_index};
        spec.key_type = SORTLAB_KEY_U32;
        spec.keys = trial->bucket_indices ? trial->bucket_indices : workload->bucket_indices;
    } else {
        *range = workload->range;
        spec.key_type = workload->key_type;
        spec.key_offset = workload->layout.key_offset;
        spec.descending = workload->descending;
    }
    if (trial->scratch) {
        spec.bad_index = (uint64_t *)trial->scratch;
        spec.scratch = trial->scratch + STATUS_BYTES;
        spec.scratch_size = trial->scratch_size - STATUS_BYTES;
    }
    return spec;
}

static sortlab_status plan_sort(sl_trial *trial, sl_device device, sort_variant variant,
                                sortlab_error *error) {
    sortlab_key_range range;
    const sortlab_sort_spec spec = create_sort_spec(trial, variant, &range);
    const sortlab_operation operation = variant == IN_PLACE ? SORTLAB_SORT_IN_PLACE : SORTLAB_SORT;
    SL_TRY((device == SL_GPU ? sortlab_gpu_scratch_size : sortlab_scratch_size)(
        &spec, operation, &trial->scratch_size, error));
    trial->scratch_size += STATUS_BYTES;
    return SORTLAB_OK;
}

static sortlab_status run_sort(sl_trial *trial, sl_device device, sort_variant variant,
                               sortlab_error *error) {
    sortlab_key_range range;
    const sortlab_sort_spec spec = create_sort_spec(trial, variant, &range);
    if (device == SL_GPU)
        return sortlab_gpu_sort_async(&spec, trial->in, trial->out, NULL, error);
    if (variant == IN_PLACE)
        return sortlab_sort_in_place(&spec, trial->out, error);
    return sortlab_sort(&spec, trial->in, trial->out, error);
}

#define DEFINE_SORT_VARIANT(name, device, variant)                                                 \
    static sortlab_status plan_##name(sl_trial *trial, sortlab_error *error) {                     \
        return plan_sort(trial, device, variant, error);                                           \
    }                                                                                              \
    static sortlab_status run_##name(sl_trial *trial, sortlab_error *error) {                      \
        return run_sort(trial, device, variant, error);                                            \
    }                                                                                              \
    SL_DEFINE_SORTER(name) = {.plan_trial = plan_##name, .run_trial = run_##name}

DEFINE_SORT_VARIANT(sl_cpu_stable_sorter, SL_CPU, STABLE);
DEFINE_SORT_VARIANT(sl_cpu_separate_keys_sorter, SL_CPU, SEPARATE_KEYS);
DEFINE_SORT_VARIANT(sl_cpu_unstable_sorter, SL_CPU, UNSTABLE);
DEFINE_SORT_VARIANT(sl_cpu_in_place_sorter, SL_CPU, IN_PLACE);
DEFINE_SORT_VARIANT(sl_gpu_stable_sorter, SL_GPU, STABLE);
DEFINE_SORT_VARIANT(sl_gpu_separate_keys_sorter, SL_GPU, SEPARATE_KEYS);
DEFINE_SORT_VARIANT(sl_gpu_unstable_sorter, SL_GPU, UNSTABLE);
