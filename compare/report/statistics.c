/* Sample statistics, and weighted least squares by the normal equations. */
#include "compare/report/statistics.h"

#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

sl_time_summary sl_summarize_times(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    sl_time_summary summary = {.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
                               .lower_quartile = samples[count / 4],
                               .upper_quartile = samples[count - 1 - count / 4]};
    for (size_t i = 0; i < count; i++)
        summary.mean += samples[i] / (double)count;
    if (count == 1)
        return summary;
    double squared_error_sum = 0;
    for (size_t i = 0; i < count; i++)
        squared_error_sum += (samples[i] - summary.mean) * (samples[i] - summary.mean);
    summary.standard_deviation = sqrt(squared_error_sum / (double)(count - 1));
    summary.ci95 = sl_compute_student_t_95((double)(count - 1)) * summary.standard_deviation /
                   sqrt((double)count);
    return summary;
}

void sl_fit_add_point(sl_linear_fit *fit, double f, double g, double y) {
    f /= y;
    g /= y;
    *fit = (sl_linear_fit){fit->ff + f * f, fit->fg + f * g, fit->gg + g * g, fit->fy + f,
                           fit->gy + g};
}

void sl_fit_solve_coefficients(const sl_linear_fit *fit, double *a, double *b) {
    const double determinant = fit->ff * fit->gg - fit->fg * fit->fg;
    *a = (fit->fy * fit->gg - fit->gy * fit->fg) / determinant;
    *b = (fit->gy * fit->ff - fit->fy * fit->fg) / determinant;
    if (!(*a >= 0)) {
        *a = 0;
        *b = fit->gy / fit->gg;
    } else if (*b < 0) {
        *a = fit->fy / fit->ff;
        *b = 0;
    }
}
