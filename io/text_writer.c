/* Writes a matrix as text, preserving the titles, header, index columns and comments of the
 * input. */
#include "io/text_writer.h"

#include "io/cells.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "support/value_types.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUES_PER_BLOCK = 4096, MIN_PARALLEL_VALUES = 4 * VALUES_PER_BLOCK };

/* One thread's output. */
typedef struct text_sink {
    const sl_matrix_writer *writer;
    const sl_text_layout *layout;
    FILE *stream;
    sl_cell_splitter splitter;
    size_t max_cell_count;
} text_sink;

static void open_sink(text_sink *sink, const sl_matrix_writer *writer, FILE *stream) {
    *sink = (text_sink){writer, &writer->matrix->text, .stream = stream};
    sl_open_splitter(&sink->splitter, sink->layout->separator);
}

static void write_span(const text_sink *sink, const char *start, const char *end) {
    fwrite_unlocked(start, 1, (size_t)(end - start), sink->stream);
}

static void write_converted_cell(void *context, size_t index, char *text, size_t length) {
    const text_sink *sink = context;
    const char special_characters[] = {sink->writer->separator, '"', '\r', '\n', 0};
    if (index >= sink->max_cell_count)
        return;
    if (index)
        fputc_unlocked(sink->writer->separator, sink->stream);
    if (strpbrk(text, special_characters))
        csv_fwrite(sink->stream, text, length);
    else
        fputs_unlocked(text, sink->stream);
}

/* Writes up to `max_cell_count` cells of an input line, with the output's separator. */
static void convert_cells(text_sink *sink, sl_text_span cells, size_t max_cell_count) {
    sink->max_cell_count = max_cell_count;
    sl_split_cells(&sink->splitter, cells, write_converted_cell, sink);
}

sortlab_status sl_write_text_preamble(const sl_matrix_writer *writer, sortlab_error *error) {
    text_sink sink;
    open_sink(&sink, writer, writer->stream);
    const sl_text_layout *layout = sink.layout;
    const bool changes_separator = writer->separator != layout->separator;
    const char *position = layout->preamble.start;
    if (position != layout->preamble.end)
        write_span(&sink, layout->text, position); /* Any byte-order mark. */
    for (sl_text_line line; position != layout->preamble.end; position = line.next) {
        line = sl_scan_line(&sink.splitter, position);
        if (changes_separator && position == layout->preamble.start &&
            sl_get_declared_separator(position))
            continue;
        if (changes_separator && layout->header && position >= layout->header) {
            convert_cells(&sink, line.cells, SIZE_MAX);
            position = line.cells.end;
        }
        write_span(&sink, position, line.end);
        fputs(layout->line_end, sink.stream);
    }
    sl_close_splitter(&sink.splitter);
    return sink.splitter.is_out_of_memory ? SL_OUT_OF_MEMORY(error) : SORTLAB_OK;
}

static void write_separator(const text_sink *sink) {
    fputc_unlocked(sink->writer->separator, sink->stream);
    if (sink->layout->has_space_after_separator && sink->writer->separator != '\t')
        fputc_unlocked(' ', sink->stream);
}

static void write_index_cells(text_sink *sink, uint64_t row) {
    const sl_text_layout *layout = sink->layout;
    const sl_text_span cells = layout->rows[row];
    if (sink->writer->separator == layout->separator) {
        write_span(sink, cells.start,
                   sl_find_cell(cells, layout->separator, layout->index_column_count) - 1);
    } else {
        convert_cells(sink, cells, layout->index_column_count);
    }
    write_separator(sink);
}

static void write_value(const text_sink *sink, const void *value) {
    const sl_text_layout *layout = sink->layout;
    const sortlab_value_type type = sink->writer->matrix->type;
    const double number = type == SORTLAB_DOUBLE  ? *(const double *)value
                          : type == SORTLAB_FLOAT ? *(const float *)value
                                                  : 0;
    if (isnan(number)) {
        fputs_unlocked(layout->missing_value, sink->stream);
    } else if (layout->is_integral) {
        fprintf(sink->stream, "%.0f", number);
    } else {
        sl_cell cell = sl_format_cell(type, value);
        char *point = layout->has_decimal_comma ? strchr(cell.text, '.') : NULL;
        if (point)
            *point = ',';
        fputs_unlocked(cell.text, sink->stream);
    }
}

/* Ends the row, and writes the comments between its cells and the next row. */
static void write_row_end(const text_sink *sink, uint64_t row) {
    const sl_text_layout *layout = sink->layout;
    for (size_t i = 0; i < layout->empty_column_count; i++)
        fputc_unlocked(sink->writer->separator, sink->stream);
    if (!layout->rows) {
        fputs_unlocked(layout->line_end, sink->stream);
        return;
    }
    const char *position = layout->rows[row].end;
    const char *limit =
        row + 1 < layout->row_count ? layout->rows[row + 1].start : strchr(position, 0);
    for (bool is_row_line = true; is_row_line || position < limit; is_row_line = false) {
        const char *end = position;
        bool has_comment = false;
        for (; end < limit && *end != '\r' && *end != '\n'; end++)
            has_comment |= *end == '#';
        if (has_comment)
            write_span(sink, position, end);
        if (has_comment || is_row_line)
            fputs_unlocked(layout->line_end, sink->stream);
        position = end + (end < limit);
    }
}

typedef struct text_block {
    char *text;
    size_t length, capacity;
} text_block;

/* A fopencookie write function. open_memstream is unsuitable, because it does not set the error
 * indicator when it cannot grow. */
static ssize_t append_to_block(void *context, const char *text, size_t length) {
    text_block *block = context;
    if (block->length + length > block->capacity) {
        const size_t capacity = 4 * (block->length + length);
        char *resized_text = realloc(block->text, capacity);
        if (!resized_text)
            return 0;
        *block = (text_block){resized_text, block->length, capacity};
    }
    memcpy(block->text + block->length, text, length);
    block->length += length;
    return (ssize_t)length;
}

/* Formats the values with indices in [first, end). Returns false if allocation fails. */
static bool format_block(const sl_matrix_writer *writer, const char *values, size_t first,
                         size_t end, text_block *block) {
    const sl_matrix *matrix = writer->matrix;
    const size_t value_size = sl_get_value_traits(matrix->type).size;
    FILE *stream = fopencookie(block, "w", (cookie_io_functions_t){.write = append_to_block});
    if (!stream)
        return false;
    text_sink sink;
    open_sink(&sink, writer, stream);
    uint64_t row = writer->next_row + first / matrix->column_count,
             column = first % matrix->column_count;
    for (size_t i = first; i < end; i++) {
        if (column)
            write_separator(&sink);
        else if (matrix->text.index_column_count)
            write_index_cells(&sink, row);
        write_value(&sink, values + i * value_size);
        if (++column == matrix->column_count) {
            write_row_end(&sink, row++);
            column = 0;
        }
    }
    sl_close_splitter(&sink.splitter);
    const bool is_complete = !sink.splitter.is_out_of_memory && !ferror(stream);
    return fclose(stream) == 0 && is_complete;
}

/* Threads format blocks of values, and write them in order. */
sortlab_status sl_write_text_rows(const sl_matrix_writer *writer, const void *values,
                                  uint64_t row_count, sortlab_error *error) {
    const size_t value_count = row_count * writer->matrix->column_count;
    _Atomic int error_number = 0; /* Each thread has its own errno. */
#pragma omp parallel for ordered schedule(dynamic) if (value_count > MIN_PARALLEL_VALUES)
    for (size_t first = 0; first < value_count; first += VALUES_PER_BLOCK) {
        text_block block = {0};
        if (!error_number && !format_block(writer, values, first,
                                           sl_min(first + VALUES_PER_BLOCK, value_count), &block))
            error_number = ENOMEM;
#pragma omp ordered
        if (!error_number && fwrite(block.text, 1, block.length, writer->stream) != block.length)
            error_number = errno;
        free(block.text);
    }
    if (error_number)
        errno = error_number;
    return error_number == ENOMEM ? SL_OUT_OF_MEMORY(error) : SORTLAB_OK;
}
