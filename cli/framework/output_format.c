/* The names that --format accepts. */
#include "cli/framework/output_format.h"

#include <stddef.h>

const char *const cli_format_names[] = {"table", "csv", "json", "markdown", NULL};
