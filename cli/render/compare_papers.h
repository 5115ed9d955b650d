/* Prints the tables of Parikh's and Galyuzov's papers with measured and published values. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Prints nothing unless `comparison` timed QsortST and one of Parikh's parallel quicksorts. */
void cli_print_parikh_tables(const json_t *comparison, int format, FILE *stream);

/* `unoptimized_comparison` supplies the -O0 columns, and may be NULL. */
void cli_print_galyuzov_table(const json_t *optimized_comparison,
                              const json_t *unoptimized_comparison, int format, FILE *stream);
