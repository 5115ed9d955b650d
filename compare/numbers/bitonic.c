/* sortlab's GPU bitonic sort, for the number workload. */
#include "compare/harness/sorter.h"
#include "sortlab/rows_gpu.h"

static sortlab_status run_bitonic_sort(sl_trial *trial, sortlab_error *error) {
    const sl_record_layout *layout = &trial->workload->layout;
    const sortlab_value_type type = !layout->is_floating_point      ? SORTLAB_INT64
                                    : layout->size == sizeof(float) ? SORTLAB_FLOAT
                                                                    : SORTLAB_DOUBLE;
    return sortlab_gpu_bitonic((sortlab_bitonic_spec){trial->count, type, false}, trial->in,
                               trial->out, NULL, error);
}

SL_DEFINE_SORTER(sl_bitonic_numbers) = {NULL, run_bitonic_sort};
