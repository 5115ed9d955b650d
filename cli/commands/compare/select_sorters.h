/* Selects sorters by --only and --device. */
#pragma once

#include "cli/commands/compare/options.h"
#include "compare/harness/sorter.h"

enum { CLI_MAX_SORTERS = 128 };

/* Stores the matching entries of `table` in `selected`, which has capacity CLI_MAX_SORTERS, and
 * returns their count. Exits if a selector of --only is unknown or no sorter is selected. */
size_t cli_select_sorters(const sl_sorter *table, const cli_compare_options *options,
                          const sl_sorter **selected);
