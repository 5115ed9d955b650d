/* The matrix files of `sortlab run`. */
#pragma once

#include "io/matrix.h"

/* Prints a note for each layout feature that was inferred, or exits with an error. Release the
 * result with sl_close_matrix. */
sl_matrix cli_read_matrix(const char *path, sl_text_options options);

/* Combines the flags --NAME and --no-NAME. Exits with an error if both were given. */
sl_presence cli_resolve_presence(const char *option_name, bool is_present, bool is_absent);
