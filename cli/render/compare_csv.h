/* Prints an array of comparisons (see compare/report/results.h) as CSV. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Prints one row for each sorter in each case. */
void cli_print_comparisons_csv(const json_t *comparisons, FILE *stream);
