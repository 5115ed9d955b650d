/* Loads and saves an array of comparisons (see compare/report/results.h) as JSON. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Returns a new, non-empty array. Exits if `path` is unreadable or invalid. */
json_t *cli_load_comparisons(const char *path);

/* Writes the array, or its element if it has only one. */
void cli_save_comparisons(json_t *comparisons, FILE *stream);
