/* The values of --format for commands that print results. */
#pragma once

enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

/* Indexed by format; NULL-terminated. */
extern const char *const cli_format_names[];
