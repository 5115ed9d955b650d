/* Prints a sweep: an array of comparisons whose workloads differ. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Prints the speedups and scaling models of the sorters in the same group as the result `group`.
 * `sorters` is the return value of sl_collect_timed_sorters(comparisons). */
void cli_print_sweep(const json_t *comparisons, const json_t *sorters, const json_t *group,
                     int format, FILE *stream);
