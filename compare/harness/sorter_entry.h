/* The state and the measurements of one sorter, with one bin count, during a comparison. */
#pragma once

#include "compare/harness/sorter.h"

typedef struct sl_sorter_entry {
    const sl_sorter *sorter;
    sl_trial trial;
    bool is_planned, is_skipped, is_unstable;
    const char *verification_error; /* NULL unless an output failed verification. */
    sortlab_error skip_reason;
    double estimated_ms; /* The duration of the warm-up run. */
    unsigned run_count, sample_count;
    double *samples_ms;
    /* The current round's run order: entries[i].scheduled_entry runs i-th. */
    struct sl_sorter_entry *scheduled_entry;
} sl_sorter_entry;
