/* Reads and writes a matrix as a .npy array, in either byte order and in C or Fortran order. */
#pragma once

#include "io/matrix.h"

/* `matrix` must be zero-initialized except for its name. `bytes` must be aligned for every value
 * type, and must outlive the matrix. */
sortlab_status sl_parse_npy_matrix(sl_matrix *matrix, const char *bytes, size_t size,
                                   sortlab_error *error);

/* The .npy implementations of sl_write_matrix_header and sl_write_matrix_rows. */
void sl_write_npy_preamble(const sl_matrix_writer *writer);
sortlab_status sl_write_npy_rows(const sl_matrix_writer *writer, const void *values,
                                 uint64_t row_count, sortlab_error *error);
