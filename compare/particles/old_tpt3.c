/* Section 4.12, the old TPT3 algorithm: partition each bin by key, copy the runs to one array per
 * key, and copy them back in sorted order. */
#include "compare/particles/bin_partition.h"

enum { BUFFER_FLAGS = SL_BINS_INDICES | SL_BINS_BUCKET_ARRAYS };

static sortlab_status plan_old_tpt3(sl_trial *trial, sortlab_error *error) {
    return sl_plan_bins(trial, SL_CPU, BUFFER_FLAGS, error);
}

static sortlab_status run_old_tpt3(sl_trial *trial, sortlab_error *error) {
    (void)error;
    const sl_bins bins = sl_get_bins(trial, BUFFER_FLAGS);
#pragma omp parallel firstprivate(bins)
    {
#pragma omp for
        for (uint32_t bin = 0; bin < bins.bin_count; bin++)
            sl_sort_bin_by_partitioning(&bins, bin);
#pragma omp single
        sl_scan_bin_counters(&bins);
#pragma omp for
        for (uint32_t bin = 0; bin < bins.bin_count; bin++)
            sl_copy_key_runs(&bins, bin);
#pragma omp for
        for (uint32_t bin = 0; bin < bins.bin_count; bin++)
            sl_copy_key_runs_back(&bins, bin);
    }
    return SORTLAB_OK;
}

SL_DEFINE_SORTER(sl_old_tpt3) = {.plan_trial = plan_old_tpt3, .run_trial = run_old_tpt3};
