/* Converts sums over all inputs to histograms and means. */
#pragma once

#include "enumerate/engine.h"

/* Estimates the memory that GMP allocates for a job's exchange counts. GMP aborts when an
 * allocation fails, so callers check this first. The per-step arrays are omitted:
 * SORTLAB_MOST_STEPS bounds them. */
double sl_estimate_exchange_bytes(const sortlab_steps_job *job);

/* Sets every field of `result` except `plan` and `seconds`. On failure there is nothing to free. */
sortlab_status sl_summarize_totals(const sortlab_steps_job *job, const sl_totals *totals,
                                   sortlab_steps *result, sortlab_error *error);
