/* Converts between .npy arrays and matrices in C order and native byte order. */
#include "io/matrix_npy.h"

#include "support/error.h"
#include "support/memory.h"
#include "support/value_types.h"

#include <inttypes.h>
#include <stdlib.h>

static char get_npy_kind(sl_value_traits traits) {
    return (char)(traits.mantissa_bits ? 'f' : traits.is_signed ? 'i' : 'u');
}

static sortlab_status find_value_type(sl_npy_field field, sortlab_value_type *type,
                                      sortlab_error *error) {
    for (*type = 0; (int)*type < SL_VALUE_TYPE_COUNT; ++*type) {
        const sl_value_traits traits = sl_get_value_traits(*type);
        if (traits.size == field.size &&
            get_npy_kind(traits) == (field.kind == 'b' ? 'u' : field.kind))
            return SORTLAB_OK;
    }
    return SL_FAIL(error, SORTLAB_INVALID,
                   "the dtype is %c%" PRIu64
                   "; expected integers of 8 to 64 bits, float32 or float64",
                   field.kind == '{' ? 'V' : field.kind, field.size);
}

/* Converts a row index from C order to Fortran order, over all axes but the last. */
static uint64_t get_fortran_row_index(const sl_shape *shape, uint64_t row) {
    uint64_t index = 0;
    for (size_t axis = shape->dimension_count - 1; axis-- > 0; row /= shape->extents[axis])
        index = index * shape->extents[axis] + row % shape->extents[axis];
    return index;
}

/* Converts rows from the file's layout to C order and native byte order, or the reverse if
 * `is_to_file`. The caller frees `*result`. */
static sortlab_status convert_layout(const sl_matrix *matrix, const char *source,
                                     uint64_t row_count, bool is_to_file, void **result,
                                     sortlab_error *error) {
    const size_t value_size = sl_get_value_traits(matrix->type).size,
                 column_count = matrix->column_count;
    SL_TRY(sl_check_memory((double)(row_count * column_count * value_size), "rearranging the array",
                           "save it in C order, with this machine's byte order", error));
    char *destination = *result = sl_allocate_array(row_count * column_count, value_size);
    if (!destination)
        return SL_OUT_OF_MEMORY(error);
    const size_t file_stride = matrix->is_fortran_order ? row_count : 1;
    const size_t byte_mask = matrix->is_byte_swapped ? value_size - 1 : 0;
#pragma omp parallel for
    for (uint64_t row = 0; row < row_count; row++) {
        const uint64_t file_start = matrix->is_fortran_order
                                        ? get_fortran_row_index(&matrix->shape, row)
                                        : row * column_count;
        for (uint64_t column = 0; column < column_count; column++) {
            const size_t file_offset = (file_start + column * file_stride) * value_size,
                         memory_offset = (row * column_count + column) * value_size;
            char *destination_value = destination + (is_to_file ? file_offset : memory_offset);
            const char *source_value = source + (is_to_file ? memory_offset : file_offset);
            for (size_t byte = 0; byte < value_size; byte++)
                destination_value[byte] = source_value[byte ^ byte_mask];
        }
    }
    return SORTLAB_OK;
}

sortlab_status sl_parse_npy_matrix(sl_matrix *matrix, const char *bytes, size_t size,
                                   sortlab_error *error) {
    sl_npy_header header;
    SL_TRY(sl_npy_read_header(&header, bytes, size, error));
    const sl_npy_field field = sl_npy_get_item_type(&header);
    sl_npy_free_header(&header);
    SL_TRY(find_value_type(field, &matrix->type, error));
    const sl_shape *shape = &header.shape;
    if (shape->dimension_count == 0 || shape->extents[shape->dimension_count - 1] == 0)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the shape is %s; expected at least one value per row",
                       sl_npy_format_shape(shape).text);
    matrix->shape = *shape;
    matrix->column_count = shape->extents[shape->dimension_count - 1];
    matrix->row_count = header.item_count / matrix->column_count;
    matrix->npy_header = bytes;
    matrix->npy_header_size = header.size;
    matrix->is_byte_swapped = field.byte_orders == SL_NPY_SWAPPED_ORDER;
    matrix->is_fortran_order = header.is_fortran_order;
    matrix->text = sl_get_default_text_layout();
    matrix->values = bytes + header.size;
    if (matrix->is_byte_swapped || matrix->is_fortran_order || header.size % field.size) {
        SL_TRY(convert_layout(matrix, matrix->values, matrix->row_count, false,
                              &matrix->value_buffer, error));
        matrix->values = matrix->value_buffer;
    }
    return SORTLAB_OK;
}

void sl_write_npy_preamble(const sl_matrix_writer *writer) {
    const sl_matrix *matrix = writer->matrix;
    const sl_value_traits traits = sl_get_value_traits(matrix->type);
    if (matrix->npy_header)
        fwrite(matrix->npy_header, 1, matrix->npy_header_size, writer->stream);
    else
        sl_npy_write_header(get_npy_kind(traits), traits.size, &matrix->shape, writer->stream);
}

sortlab_status sl_write_npy_rows(const sl_matrix_writer *writer, const void *values,
                                 uint64_t row_count, sortlab_error *error) {
    const sl_matrix *matrix = writer->matrix;
    void *converted = NULL;
    if (matrix->is_byte_swapped || matrix->is_fortran_order)
        SL_TRY(convert_layout(matrix, values, row_count, true, &converted, error));
    fwrite(converted ? converted : values, sl_get_value_traits(matrix->type).size,
           row_count * matrix->column_count, writer->stream);
    free(converted);
    return SORTLAB_OK;
}
