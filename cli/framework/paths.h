/* The files that a command reads and writes. In whichever order they are declared, the command
 * fails if two outputs are one file, or if an output would replace an input other than its
 * `replaceable_input`. Declare them all before the first commit. */
#pragma once

#include <stdbool.h>

/* True for the paths - and /dev/stdout. */
bool cli_is_standard_output(const char *path);

/* `path` may be - for standard input. */
void cli_declare_input(const char *path);

/* `replaceable_input` is the input that this output may replace, or NULL. */
void cli_declare_output(const char *path, const char *replaceable_input);
