/* Tests the summary statistics, the linear fit and the selection of the best result. */
#include "compare/report/statistics.h"
#include "compare/report/results.h"
#include "support/statistics.h"

#include <criterion/criterion.h>

Test(statistics, student_t_matches_published_quantiles) {
    const double table[][2] = {{1, 12.706}, {2, 4.303},  {3, 3.182},
                               {9, 2.262},  {30, 2.042}, {1000, 1.962}};
    for (int i = 0; i < 6; i++)
        cr_expect_float_eq(sl_compute_student_t_95(table[i][0]), table[i][1], 0.001);
}

Test(statistics, summary_computes_quartiles_mean_and_confidence_interval) {
    const sl_time_summary summary = sl_summarize_times((double[]){9, 1, 4, 2}, 4);
    cr_expect(summary.median == 3 && summary.mean == 4);
    cr_expect(summary.lower_quartile == 2 && summary.upper_quartile == 4);
    cr_expect_float_eq(summary.standard_deviation, 3.559, 0.001);
    cr_expect_float_eq(summary.ci95, 5.663, 0.001);
}

Test(statistics, linear_fit_recovers_coefficients) {
    sl_linear_fit fit = {0};
    for (int count = 10; count < 1000000; count *= 10)
        sl_fit_add_point(&fit, 1.0 / count, 1, 500.0 / count + 3);
    double t1, t2;
    sl_fit_solve_coefficients(&fit, &t1, &t2);
    cr_expect_float_eq(t1, 500, 1e-6);
    cr_expect_float_eq(t2, 3, 1e-6);
}

static json_t *create_result(const char *name, double mean, double ci95, int extra_bytes,
                             bool stable) {
    return json_pack("{ss ss sf sf si sb sb sb}", "name", name, "device", "cpu", "mean_ms", mean,
                     "ci95_ms", ci95, "extra_bytes", extra_bytes, "stable", stable,
                     "promises_stable", stable, "verified", true);
}

Test(best_result, memory_breaks_tie_only_if_confidence_intervals_overlap) {
    json_t *group = create_result("fastest", 10, 0.5, 100, false);
    json_t *comparison = json_pack(
        "{s[ooooo]}", "results", group, create_result("tied", 10.9, 0.5, 50, false),
        create_result("no_memory", 12, 0.5, 0, false), create_result("stable", 20, 1, 100, true),
        create_result("high_variance", 90, 85, 0, true));
    cr_expect_str_eq(sl_json_get_string(sl_find_best_result(comparison, group, false), "name"),
                     "tied");
    cr_expect_str_eq(sl_json_get_string(sl_find_best_result(comparison, group, true), "name"),
                     "stable");
    json_decref(comparison);
}
