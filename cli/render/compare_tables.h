/* Prints an array of comparisons (see compare/report/results.h) as tables. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* `format` is any FORMAT_ constant except FORMAT_JSON. */
void cli_print_comparisons(const json_t *comparisons, int format, FILE *stream);

/* Prints a note on standard error for each output that failed verification, and returns whether
 * there was one. */
bool cli_report_verification_errors(const json_t *comparisons);
