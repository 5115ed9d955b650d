/* Summary statistics of timing samples, and a two-term linear fit. */
#pragma once

#include <stddef.h>

typedef struct sl_time_summary {
    double median, lower_quartile, upper_quartile;
    double mean, standard_deviation;
    /* The half-width of the 95% Student's t confidence interval of the mean; 0 for one sample. */
    double ci95;
} sl_time_summary;

/* Sorts `samples` in place. `count` must be at least 1. */
sl_time_summary sl_summarize_times(double *samples, size_t count);

/* The normal-equation sums of a least-squares fit of y = a f + b g. Initialize with {0}. The fit
 * minimizes the relative error, because times span orders of magnitude. */
typedef struct sl_linear_fit {
    double ff, fg, gg, fy, gy;
} sl_linear_fit;

void sl_fit_add_point(sl_linear_fit *fit, double f, double g, double y);

/* Solves for the coefficients, subject to a >= 0 and b >= 0. */
void sl_fit_solve_coefficients(const sl_linear_fit *fit, double *a, double *b);
