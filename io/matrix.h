/* A matrix file: a .npy array whose last axis is the row, or text with one row per line. */
#pragma once

#include "io/input_file.h"
#include "io/npy.h"
#include "io/text_layout.h"
#include "sortlab/values.h"

#include <stdio.h>

typedef struct sl_matrix {
    const char *name; /* The path or "standard input", for error messages. */
    uint64_t row_count, column_count;
    sl_shape shape; /* Text has two dimensions. */
    sortlab_value_type type;
    const void *values; /* In C order, aligned, in native byte order. */

    /* The input file's representation, which outputs preserve. */
    const char *npy_header; /* NULL for text. */
    size_t npy_header_size;
    bool is_byte_swapped, is_fortran_order;
    sl_text_layout text;

    /* Storage that sl_close_matrix releases. */
    sl_input_file file;
    void *value_buffer;
    char *text_buffer;
} sl_matrix;

/* `path` may be "-" for standard input. Call sl_close_matrix even after a failure. */
sortlab_status sl_read_matrix(sl_matrix *matrix, const char *path, sl_text_options options,
                              sortlab_error *error);
void sl_close_matrix(sl_matrix *matrix);

/* Fails if the shapes differ. A 1 x n matrix matches a vector of length n if either is text. */
sortlab_status sl_check_same_shape(const sl_matrix *matrix, const sl_matrix *other,
                                   sortlab_error *error);

/* Describes an int64 output with one value per value of `input`, or per row if `is_per_row`. The
 * result has no values, and need not be closed. */
sl_matrix sl_describe_integer_output(const sl_matrix *input, bool is_per_row);

typedef struct sl_matrix_writer {
    const sl_matrix *matrix;
    bool writes_npy;
    char separator; /* Of a text output. */
    FILE *stream;
    uint64_t next_row;
} sl_matrix_writer;

/* Selects the output format from the extension of `path`: .npy, .csv, .tsv or .txt. An unknown
 * extension keeps the input's format; the extension of any other format is rejected. */
sortlab_status sl_plan_matrix_output(sl_matrix_writer *writer, const sl_matrix *matrix,
                                     const char *path, sortlab_error *error);

/* Writes the .npy header or the text preamble. The caller checks `stream` for write errors. */
sortlab_status sl_write_matrix_header(sl_matrix_writer *writer, FILE *stream, sortlab_error *error);

/* Writes the next `row_count` rows. A matrix in Fortran order must be written in one call. */
sortlab_status sl_write_matrix_rows(sl_matrix_writer *writer, const void *values,
                                    uint64_t row_count, sortlab_error *error);
