/* Labels for the tables and figures of a comparison. A label is returned by value, so `.text` of a
 * call is valid until the end of the full expression. Long text is truncated. */
#pragma once

#include "compare/report/cases.h"

typedef struct cli_label {
    char text[200];
} cli_label;

/* Fixed-point notation with at least 3 significant digits, limited to 5 decimals. */
cli_label cli_format_three_digits(double number);

/* The median time of `result` divided by that of `baseline`; empty unless both are timed. */
cli_label cli_format_time_ratio(const json_t *result, const json_t *baseline);

cli_label cli_describe_fields(const json_t *comparison, unsigned field_mask);
cli_label cli_describe_workload(const json_t *comparison, unsigned excluded_field_mask);
cli_label cli_describe_group(const json_t *comparison, const json_t *result);
cli_label cli_describe_sorter(const json_t *result);
