/* Selects a matrix file's parser by its content, and its writer by its extension. */
#include "io/matrix.h"

#include "io/file_types.h"
#include "io/matrix_npy.h"
#include "io/text_reader.h"
#include "io/text_writer.h"
#include "support/error.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static sortlab_status read_text(sl_matrix *matrix, FILE *stream, sl_text_options options,
                                sortlab_error *error) {
    size_t capacity = 0;
    const ssize_t length = getdelim(&matrix->text_buffer, &capacity, 0, stream);
    if (length < 0 && !feof(stream))
        return SL_FAIL(error, SORTLAB_IO, "cannot read %s: %s", matrix->name, strerror(errno));
    if (length > 0 && !matrix->text_buffer[length - 1])
        return SL_FAIL(error, SORTLAB_INVALID, "%s is neither UTF-8 text nor a .npy file on disk",
                       matrix->name);
    return sl_parse_text_matrix(matrix, length > 0 ? matrix->text_buffer : "", options, error);
}

sortlab_status sl_read_matrix(sl_matrix *matrix, const char *path, sl_text_options options,
                              sortlab_error *error) {
    const bool is_standard_input = !strcmp(path, "-");
    *matrix = (sl_matrix){.name = is_standard_input ? "standard input" : path};
    if (is_standard_input)
        return read_text(matrix, stdin, options, error);
    struct stat file_status;
    if (stat(path, &file_status) == 0 && S_ISREG(file_status.st_mode))
        SL_TRY(sl_map_input(&matrix->file, path, error));
    const sl_input_file *file = &matrix->file;
    if (sl_npy_has_magic(file->bytes, file->size)) {
        sortlab_error parse_error;
        const sortlab_status status =
            sl_parse_npy_matrix(matrix, file->bytes, file->size, &parse_error);
        return status == SORTLAB_OK ? status
                                    : SL_FAIL(error, status, "%s: %s", path, parse_error.message);
    }
    const char *container = sl_detect_container(file->bytes, file->size);
    if (container)
        return SL_FAIL(error, SORTLAB_INVALID, "%s has the format %s; expected .npy or text", path,
                       container);
    SL_TRY(sl_check_memory((double)file->size, path, "save it as .npy", error));
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return SL_FAIL(error, SORTLAB_IO, "cannot read %s: %s", path, strerror(errno));
    const sortlab_status status = read_text(matrix, stream, options, error);
    fclose(stream);
    return status;
}

void sl_close_matrix(sl_matrix *matrix) {
    sl_close_input(&matrix->file);
    free(matrix->text.rows);
    free(matrix->value_buffer);
    free(matrix->text_buffer);
}

sortlab_status sl_check_same_shape(const sl_matrix *matrix, const sl_matrix *other,
                                   sortlab_error *error) {
    const sl_shape *a = &matrix->shape, *b = &other->shape;
    const bool is_equal = a->dimension_count == b->dimension_count &&
                          !memcmp(a->extents, b->extents, a->dimension_count * sizeof *a->extents);
    const bool is_vector_as_text = (!matrix->npy_header || !other->npy_header) &&
                                   a->dimension_count + b->dimension_count == 3 &&
                                   matrix->row_count == other->row_count &&
                                   matrix->column_count == other->column_count;
    if (is_equal || is_vector_as_text)
        return SORTLAB_OK;
    return SL_FAIL(error, SORTLAB_INVALID, "%s and %s differ in shape: %s and %s", matrix->name,
                   other->name, sl_npy_format_shape(a).text, sl_npy_format_shape(b).text);
}

sl_matrix sl_describe_integer_output(const sl_matrix *input, bool is_per_row) {
    sl_matrix output = {input->name,  input->row_count, input->column_count,
                        input->shape, SORTLAB_INT64,    .text = sl_get_default_text_layout()};
    output.text.separator = input->text.separator;
    output.text.has_space_after_separator = input->text.has_space_after_separator;
    output.text.line_end = input->text.line_end;
    if (is_per_row) {
        const size_t dimension_count = --output.shape.dimension_count;
        output.column_count =
            dimension_count == 2 && input->row_count ? output.shape.extents[1] : 1;
        output.row_count /= output.column_count;
    }
    return output;
}

/* Spreadsheets write .csv with semicolons where the decimal mark is a comma. */
static char select_separator(const sl_matrix *matrix, const char *path) {
    const sl_text_layout *text = &matrix->text;
    if (text->rows && sl_has_same_extension(path, matrix->name))
        return text->separator;
    if (sl_has_extension(path, ".tsv"))
        return '\t';
    if (sl_has_extension(path, ".csv") && !strchr(",;", text->separator))
        return text->has_decimal_comma ? ';' : ',';
    return text->separator;
}

sortlab_status sl_plan_matrix_output(sl_matrix_writer *writer, const sl_matrix *matrix,
                                     const char *path, sortlab_error *error) {
    const bool allows_npy = sl_check_extension(path, "npy", NULL) == SORTLAB_OK;
    const bool allows_text = sl_check_extension(path, "matrix", NULL) == SORTLAB_OK;
    const bool writes_npy = allows_npy == allows_text ? matrix->npy_header != NULL : allows_npy;
    *writer = (sl_matrix_writer){matrix, writes_npy, .separator = select_separator(matrix, path)};
    SL_TRY(sl_check_extension(path, writes_npy ? "npy" : "matrix", error));
    if (!writes_npy && matrix->shape.dimension_count > 2)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "cannot write %s: text cannot hold the shape %s; use the extension .npy",
                       path, sl_npy_format_shape(&matrix->shape).text);
    return SORTLAB_OK;
}

sortlab_status sl_write_matrix_header(sl_matrix_writer *writer, FILE *stream,
                                      sortlab_error *error) {
    writer->stream = stream;
    if (!writer->writes_npy)
        return sl_write_text_preamble(writer, error);
    sl_write_npy_preamble(writer);
    return SORTLAB_OK;
}

sortlab_status sl_write_matrix_rows(sl_matrix_writer *writer, const void *values,
                                    uint64_t row_count, sortlab_error *error) {
    SL_TRY((writer->writes_npy ? sl_write_npy_rows : sl_write_text_rows)(writer, values, row_count,
                                                                         error));
    writer->next_row += row_count;
    return SORTLAB_OK;
}
