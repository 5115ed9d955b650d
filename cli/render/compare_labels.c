/* Formats the labels shared by the tables and figures of a comparison. */
#include "cli/render/compare_labels.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 3))) static void append_text(cli_label *label, const char *format,
                                                              ...) {
    const size_t length = strlen(label->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label->text + length, sizeof label->text - length, format, arguments);
    va_end(arguments);
}

cli_label cli_format_three_digits(double number) {
    cli_label label = {""};
    const double decimal_count = number > 0 ? fmin(fmax(2 - floor(log10(number)), 0), 5) : 0;
    append_text(&label, "%.*f", (int)decimal_count, number);
    return label;
}

cli_label cli_format_time_ratio(const json_t *result, const json_t *baseline) {
    if (!sl_is_timed(result) || !sl_is_timed(baseline))
        return (cli_label){""};
    return cli_format_three_digits(sl_json_get_number(result, "median_ms") /
                                   sl_json_get_number(baseline, "median_ms"));
}

static void append_fields(cli_label *label, const json_t *comparison, unsigned field_mask) {
    for (sl_case_field field = 0; field < SL_CASE_FIELD_COUNT; field++) {
        const json_t *value = sl_get_case_value(comparison, field);
        if (!value || !(field_mask >> field & 1))
            continue;
        append_text(label, "%s%s", *label->text ? ", " : "", sl_case_fields[field].prefix);
        if (json_is_string(value))
            append_text(label, "%s", json_string_value(value));
        else
            append_text(label, "%.10g", json_number_value(value));
        append_text(label, "%s", sl_case_fields[field].suffix);
    }
}

cli_label cli_describe_fields(const json_t *comparison, unsigned field_mask) {
    cli_label label = {""};
    append_fields(&label, comparison, field_mask);
    return label;
}

cli_label cli_describe_workload(const json_t *comparison, unsigned excluded_field_mask) {
    const json_t *workload = json_object_get(comparison, "workload");
    cli_label label = {""};
    if (!(excluded_field_mask >> SL_FIELD_RECORD_COUNT & 1))
        append_text(&label, "%.0f ", sl_json_get_number(workload, "count"));
    append_text(&label, "%s%s", sl_json_has_string(workload, "name", "rows") ? "values in " : "",
                sl_json_get_string(workload, "name"));
    append_fields(&label, comparison, ~(excluded_field_mask | 1U << SL_FIELD_RECORD_COUNT));
    if (*sl_json_get_string(workload, "input"))
        append_text(&label, ", from %.80s", sl_json_get_string(workload, "input"));
    if (*sl_json_get_string(workload, "network"))
        append_text(&label, ", network %.60s", sl_json_get_string(workload, "network"));
    append_text(&label, "%s%s%s", sl_json_get_bool(workload, "payload") ? ", with payloads" : "",
                sl_json_get_bool(workload, "descending") ? ", descending" : "",
                sl_json_get_bool(workload, "transfers") ? ", with transfers" : "");
    return label;
}

cli_label cli_describe_group(const json_t *comparison, const json_t *result) {
    const json_t *machine = json_object_get(comparison, "machine");
    const double thread_count = sl_json_get_number(machine, "threads");
    cli_label label = {""};
    if (*sl_json_get_string(result, "type"))
        append_text(&label, "%s, ", sl_json_get_string(result, "type"));
    if (sl_json_has_string(result, "device", "gpu"))
        append_text(&label, "GPU: %s", sl_json_get_string(machine, "gpu"));
    else
        append_text(&label, "CPU: %s, %.0f thread%s", sl_json_get_string(machine, "cpu"),
                    thread_count, thread_count == 1 ? "" : "s");
    return label;
}

cli_label cli_describe_sorter(const json_t *result) {
    const double bin_count = sl_json_get_number(result, "bins");
    cli_label label = {""};
    append_text(&label, "%s", sl_json_get_string(result, "name"));
    if (bin_count > 0)
        append_text(&label, " (%.0f bin%s)", bin_count, bin_count == 1 ? "" : "s");
    return label;
}
