/* Plots an array of comparisons (see compare/report/results.h). */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* If no sorter was timed, writes no file, prints a note and returns false. */
bool cli_plot_comparisons(const json_t *comparisons, const char *path);
