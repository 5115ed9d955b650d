/* The CSV columns of a comparison: the case fields, the result fields, two ratios and the
 * samples. */
#include "cli/render/compare_csv.h"

#include "cli/render/compare_labels.h"
#include "cli/render/table.h"
#include "support/arithmetic.h"

static const char *const result_fields[] = {
    "device",   "type",         "name",    "section",       "bins",        "median_ms",
    "mean_ms",  "deviation_ms", "ci95_ms", "scratch_bytes", "extra_bytes", "stable",
    "verified", "version",      "skipped", "fault"};

static void add_result_row(cli_table *table, const json_t *comparison, const json_t *result) {
    for (sl_case_field field = 0; field < SL_CASE_FIELD_COUNT; field++)
        cli_table_add_json_cell(table, sl_get_case_value(comparison, field));
    for (size_t i = 0; i < SL_LENGTH(result_fields); i++)
        cli_table_add_json_cell(table, json_object_get(result, result_fields[i]));
    cli_table_add_cell(
        table, "%s",
        cli_format_time_ratio(result, sl_find_best_result(comparison, result, false)).text);
    cli_table_add_cell(
        table, "%s",
        cli_format_time_ratio(result, sl_find_result(comparison, result, "copy")).text);
    cli_table_add_cell(table, "%s", "");
    FOR_EACH_ITEM(sample, json_object_get(result, "samples_ms"))
        cli_table_append_to_cell(table, "%s%.6g", sample_index ? " " : "",
                                 json_number_value(sample));
}

void cli_print_comparisons_csv(const json_t *comparisons, FILE *stream) {
    cli_table table = {0};
    for (sl_case_field field = 0; field < SL_CASE_FIELD_COUNT; field++)
        cli_table_add_column(&table, "%s", sl_case_fields[field].key);
    for (size_t i = 0; i < SL_LENGTH(result_fields); i++)
        cli_table_add_column(&table, "%s", result_fields[i]);
    cli_table_add_columns(&table, "times_winner|times_copy|samples_ms");
    FOR_EACH_ITEM(comparison, comparisons)
        FOR_EACH_RESULT(result, comparison)
            add_result_row(&table, comparison, result);
    cli_table_print(&table, FORMAT_CSV, stream);
}
