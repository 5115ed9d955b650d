/* Runs the comparisons that the options request. */
#pragma once

#include "cli/commands/compare/options.h"

#include <jansson.h>

/* Runs one case for each combination of the option lists. Returns a new array of comparisons (see
 * compare/report/results.h). Exits on an invalid option. */
json_t *cli_run_comparisons(const cli_compare_options *requested_options);
