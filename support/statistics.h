/* Critical values for confidence intervals. */
#pragma once

/* The two-sided 95% critical value of Student's t distribution, accurate to 0.1%.
 * `degrees_of_freedom` must be at least 1. */
static inline double sl_compute_student_t_95(double degrees_of_freedom) {
    static const double critical_values[] = {12.706, 4.303, 3.182, 2.776};
    if (degrees_of_freedom < 5)
        return critical_values[(int)degrees_of_freedom - 1];
    const double x = 1 / degrees_of_freedom; /* The Cornish-Fisher expansion. */
    return 1.959964 + x * (2.372272 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}
