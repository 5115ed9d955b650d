/* The parser of text matrices: CSV, TSV and space-separated values. */
#pragma once

#include "io/matrix.h"

/* `matrix` must be zero-initialized except for its name. `text` must be NUL-terminated, and must
 * outlive the matrix. */
sortlab_status sl_parse_text_matrix(sl_matrix *matrix, const char *text, sl_text_options options,
                                    sortlab_error *error);
