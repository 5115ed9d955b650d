/* Times sorters on one workload and verifies every output. The results are JSON in the saved format
 * (see compare/report/results.h), from which all tables and figures are rendered. */
#pragma once

#include "compare/harness/sorter.h"

#include <jansson.h>

typedef struct sl_comparison_options {
    const sl_sorter *const *sorters;
    size_t sorter_count;
    /* A sorter that uses bins runs with each value, or with its default if there is none. */
    const uint64_t *bin_counts;
    size_t bin_variant_count;
    uint32_t stream_count;
    /* 0 selects as many runs as fit in half a second, from SL_MIN_RUNS to SL_MAX_DEFAULT_RUNS. */
    unsigned run_count;
    double time_limit_seconds; /* A sorter whose runs would take longer is skipped. */
    bool includes_transfers;
    sortlab_progress progress;
} sl_comparison_options;

enum { SL_MIN_RUNS = 3, SL_MAX_DEFAULT_RUNS = 25, SL_MAX_RUNS = 10000 };

/* The host memory that sl_run_comparison needs before any sorter's scratch. The caller checks that
 * it is available. */
size_t sl_estimate_comparison_bytes(const sl_workload *workload);

/* Appends one object per sorter and bin count to `results`; a skipped sorter or an output that
 * fails verification is a result, not an error. Releases the workload's buffers. */
sortlab_status sl_run_comparison(const sl_comparison_options *options, sl_workload *workload,
                                 json_t *results, sortlab_error *error);
