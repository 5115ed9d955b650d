/* The text implementations of sl_write_matrix_header and sl_write_matrix_rows. */
#pragma once

#include "io/matrix.h"

sortlab_status sl_write_text_preamble(const sl_matrix_writer *writer, sortlab_error *error);
sortlab_status sl_write_text_rows(const sl_matrix_writer *writer, const void *values,
                                  uint64_t row_count, sortlab_error *error);
