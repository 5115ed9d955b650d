/* Human-readable output: a ranking and the best sorter for one case, or a sweep for several. */
#include "cli/render/compare_tables.h"

#include "cli/framework/messages.h"
#include "cli/framework/progress.h"
#include "cli/render/compare_csv.h"
#include "cli/render/compare_labels.h"
#include "cli/render/compare_papers.h"
#include "cli/render/compare_sweeps.h"
#include "cli/render/table.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>

static void print_best_sorter(const json_t *best_result, const char *category, FILE *stream) {
    if (best_result)
        fprintf(stream, "- Best %s: %s, %s ms, with %s of extra memory%s.\n", category,
                cli_describe_sorter(best_result).text,
                cli_format_three_digits(sl_json_get_number(best_result, "median_ms")).text,
                sl_format_bytes(sl_json_get_number(best_result, "extra_bytes")).text,
                sl_json_get_bool(best_result, "keys_beside") ? " and the keys in their own array"
                                                             : "");
}

static double get_min_sample_ms(const json_t *result) {
    const json_t *samples = json_object_get(result, "samples_ms");
    double min_ms = sl_json_get_number(result, "median_ms");
    for (size_t i = 0; i < json_array_size(samples); i++)
        min_ms = fmin(min_ms, json_number_value(json_array_get(samples, i)));
    return min_ms;
}

/* Warns if outliers may have changed the best sorter. Background load slows some runs far more than
 * others, especially multithreaded runs. */
static void print_outlier_warning(const json_t *comparison, const json_t *group,
                                  const json_t *best_result, FILE *stream) {
    static const double MAX_MEAN_TO_MIN_RATIO = 2;
    for (const json_t *result = NULL; (result = sl_find_next_fastest(comparison, group, result));)
        if (result != best_result && !sl_json_has_string(result, "role", "floor") &&
            get_min_sample_ms(result) < get_min_sample_ms(best_result) &&
            sl_json_get_number(result, "mean_ms") >
                MAX_MEAN_TO_MIN_RATIO * get_min_sample_ms(result)) {
            fprintf(stream,
                    "- The verdict goes by means, and stray runs spoilt that of %s. Is the machine "
                    "busy?\n",
                    sl_json_get_string(result, "name"));
            return;
        }
}

static void print_ranking(const json_t *comparison, const json_t *group, int format, FILE *stream) {
    const bool is_particle_workload =
        sl_json_has_string(json_object_get(comparison, "workload"), "name", "particles");
    const json_t *best_result = sl_find_best_result(comparison, group, false),
                 *copy_baseline = sl_find_result(comparison, group, "copy");
    cli_table table = {0};
    cli_table_add_columns(
        &table, "sorter|paper|median ms|mean ms|± 95%|runs|× winner|× copy|scratch|in place");
    if (is_particle_workload)
        cli_table_add_columns(&table, "stable");
    for (const json_t *result = NULL; (result = sl_find_next_fastest(comparison, group, result));) {
        cli_table_add_cell(&table, "%s", cli_describe_sorter(result).text);
        cli_table_add_cell(&table, "%s", sl_json_get_string(result, "section"));
        cli_table_add_cell(&table, "%s",
                           cli_format_three_digits(sl_json_get_number(result, "median_ms")).text);
        cli_table_add_cell(&table, "%s",
                           cli_format_three_digits(sl_json_get_number(result, "mean_ms")).text);
        cli_table_add_cell(&table, "%s",
                           cli_format_three_digits(sl_json_get_number(result, "ci95_ms")).text);
        cli_table_add_cell(&table, "%zu", json_array_size(json_object_get(result, "samples_ms")));
        cli_table_add_cell(&table, "%s", cli_format_time_ratio(result, best_result).text);
        cli_table_add_cell(&table, "%s", cli_format_time_ratio(result, copy_baseline).text);
        cli_table_add_cell(&table, "%s",
                           sl_format_bytes(sl_json_get_number(result, "scratch_bytes")).text);
        cli_table_add_json_cell(&table, json_object_get(result, "in_place"));
        if (is_particle_workload)
            cli_table_add_json_cell(
                &table, result == copy_baseline ? NULL : json_object_get(result, "stable"));
    }
    cli_table_print(&table, format, stream);
    fputs(best_result ? "\n" : "", stream);
    if (is_particle_workload)
        print_best_sorter(sl_find_best_result(comparison, group, true), "stable", stream);
    print_best_sorter(best_result, is_particle_workload ? "in any order" : "here", stream);
    print_outlier_warning(comparison, group, best_result, stream);
}

static void add_untimed_reason(json_t *reasons, const json_t *result, bool should_abbreviate) {
    const bool has_verification_error = *sl_json_get_string(result, "fault");
    const char *cause = sl_json_get_string(result, has_verification_error ? "fault" : "skipped");
    /* This reason includes measured times, so a sweep would otherwise print one line per case. */
    if (should_abbreviate && strstr(cause, "--seconds"))
        cause = "past the budget of --seconds";
    char *reason =
        cli_format_string("%s on the %s (%s)", has_verification_error ? "WRONG" : "Skipped",
                          sl_json_has_string(result, "device", "gpu") ? "GPU" : "CPU", cause);
    if (!json_object_get(reasons, reason))
        json_object_set_new(reasons, reason, json_object());
    json_object_set_new(json_object_get(reasons, reason), sl_json_get_string(result, "name"),
                        json_null());
    free(reason);
}

/* Prints one line per distinct skip reason or verification error, with the affected sorters. */
static void print_untimed_sorters(const json_t *comparisons, int format, FILE *stream) {
    json_t *reasons = json_object();
    FOR_EACH_ITEM(comparison, comparisons)
        FOR_EACH_RESULT(result, comparison)
            if (!sl_is_timed(result))
                add_untimed_reason(reasons, result, json_array_size(comparisons) > 1);
    const char *reason = NULL, *name = NULL;
    json_t *names = NULL, *unused_value = NULL;
    json_object_foreach(reasons, reason, names) {
        fputc('\n', stream);
        cli_print_text(reason, format, stream);
        fputc(':', stream);
        json_object_foreach(names, name, unused_value) {
            fputc(' ', stream);
            cli_print_text(name, format, stream);
        }
        fputc('\n', stream);
    }
    json_decref(reasons);
}

void cli_print_comparisons(const json_t *comparisons, int format, FILE *stream) {
    cli_progress_end();
    if (format == FORMAT_CSV) {
        cli_print_comparisons_csv(comparisons, stream);
        return;
    }
    const json_t *first_case = json_array_get(comparisons, 0);
    const size_t case_count = json_array_size(comparisons);
    json_t *sorters = sl_collect_timed_sorters(comparisons);
    if (case_count > 1)
        fprintf(stream, "%zu cases of ", case_count);
    cli_print_text(cli_describe_workload(first_case, sl_find_varying_fields(comparisons)).text,
                   format, stream);
    fprintf(stream, ". %s\n",
            json_array_size(json_object_get(sorters, "results")) ? "Every timed output was checked."
                                                                 : "No sorter was timed.");
    FOR_EACH_RESULT(group, sorters) {
        if (!sl_is_first_in_group(sorters, group))
            continue;
        fputc('\n', stream);
        cli_print_text(cli_describe_group(sorters, group).text, format, stream);
        fputs("\n\n", stream);
        if (case_count > 1)
            cli_print_sweep(comparisons, sorters, group, format, stream);
        else
            print_ranking(first_case, group, format, stream);
    }
    if (case_count == 1)
        cli_print_parikh_tables(first_case, format, stream);
    else
        fputs("\n--format csv lists every sorter in every case.\n", stream);
    print_untimed_sorters(comparisons, format, stream);
    json_decref(sorters);
}

bool cli_report_verification_errors(const json_t *comparisons) {
    bool has_verification_error = false;
    FOR_EACH_ITEM(comparison, comparisons)
        FOR_EACH_RESULT(result, comparison)
            if (*sl_json_get_string(result, "fault")) {
                cli_print_note(
                    "%s on the %s failed verification on %s: %s",
                    sl_json_get_string(result, "name"), sl_json_get_string(result, "device"),
                    cli_describe_workload(comparison, 0).text, sl_json_get_string(result, "fault"));
                has_verification_error = true;
            }
    return has_verification_error;
}
