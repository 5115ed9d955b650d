/* Section 4.5, the TPT3 parallel counting sort: per-bin histograms, an exclusive scan and a
 * scatter. The padded variant avoids false sharing between the counters of different bins. */
#include "compare/particles/scatter.h"

static sortlab_status count_and_scatter_records(sl_bins bins) {
    sl_bin_scatter *scatter_bin = SL_ISA_SELECT(sl_scatter_bin);
    memset(bins.counters, 0, sl_get_bin_counter_count(&bins) * sizeof *bins.counters);
#pragma omp parallel for if (bins.bin_count > 1)
    for (uint32_t bin = 0; bin < bins.bin_count; bin++) {
        /* Counter stores cannot alias a local copy, so its fields stay in registers. */
        const sl_bins local_bins = bins;
        sl_compute_bin_histogram(&local_bins, bin);
    }
    sl_scan_bin_counters(&bins);
#pragma omp parallel for if (bins.bin_count > 1)
    for (uint32_t bin = 0; bin < bins.bin_count; bin++)
        scatter_bin(&bins, bin, 0, UINT32_MAX);
    return SORTLAB_OK;
}

static sortlab_status plan_tpt3(sl_trial *trial, sortlab_error *error) {
    return sl_plan_bins(trial, SL_CPU, 0, error);
}

static sortlab_status run_tpt3(sl_trial *trial, sortlab_error *error) {
    (void)error;
    return count_and_scatter_records(sl_get_bins(trial, 0));
}

static sortlab_status plan_padded_tpt3(sl_trial *trial, sortlab_error *error) {
    return sl_plan_bins(trial, SL_CPU, SL_BINS_PADDED, error);
}

static sortlab_status run_padded_tpt3(sl_trial *trial, sortlab_error *error) {
    (void)error;
    return count_and_scatter_records(sl_get_bins(trial, SL_BINS_PADDED));
}

SL_DEFINE_SORTER(sl_tpt3) = {.plan_trial = plan_tpt3, .run_trial = run_tpt3};
SL_DEFINE_SORTER(sl_tpt3_padded) = {.plan_trial = plan_padded_tpt3, .run_trial = run_padded_tpt3};
