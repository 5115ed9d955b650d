/* Parses the values of a text matrix, in parallel over the rows. */
#include "io/text_reader.h"

#include "io/cells.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/value_types.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MIN_PARALLEL_VALUES = 1 << 14, VALUES_PER_CHUNK = 1 << 13 };

/* Properties of a row. parse_rows records the first row that has each one. */
typedef enum row_feature {
    BAD_ROW,
    MISSING_VALUE,
    INTEGER,
    NON_INTEGER,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    UNAMBIGUOUS_DECIMAL, /* A number whose decimal mark cannot be a thousands separator. */
    FEATURE_COUNT
} row_feature;

#define NO_ROW UINT64_MAX

typedef struct row_parser {
    const sl_matrix *matrix;
    sl_text_options options;
    size_t value_size;
    bool is_float;
    char *values;      /* The output for the current row. */
    unsigned features; /* The current row's bit mask of row_feature values. */
    size_t width;

    /* Set by find_target_cell: the first cell of the row that has the feature `target`. */
    row_feature target;
    size_t target_index;
    char target_text[41];
    const char *error_message;
} row_parser;

/* Such as "1,200" or "-12.500". */
static bool may_be_thousands_separator(const char *text, const char *mark, const char *end) {
    text += *text == '-' || *text == '+';
    return end - mark == 4 && *text != '0' && mark > text && mark - text <= 3 &&
           isdigit((unsigned char)mark[1]) && isdigit((unsigned char)mark[2]);
}

/* Stores the cell's value, and returns its features. */
static unsigned parse_cell(row_parser *parser, char *text, size_t length, void *value) {
    const sortlab_value_type type = parser->matrix->type;
    unsigned features = 1U << INTEGER;
    if (sl_is_missing_value(text, length)) {
        parser->error_message = parser->is_float
                                    ? sl_parse_cell("nan", strlen("nan"), type, value)
                                    : "is a missing value, which needs a floating-point type";
        return 1U << MISSING_VALUE | (parser->error_message ? 1U << BAD_ROW : 0);
    }
    if (!sl_is_integer_cell(text, length)) {
        const char *mark = text + (*text == '-' || *text == '+');
        while (*mark >= '0' && *mark <= '9')
            mark++;
        features = 1U << NON_INTEGER;
        if (*mark == '.' || *mark == ',')
            features |=
                1U << (*mark == '.' ? DECIMAL_POINT : DECIMAL_COMMA) |
                (may_be_thousands_separator(text, mark, text + length) ? 0
                                                                       : 1U << UNAMBIGUOUS_DECIMAL);
        /* Most cells need no normalization. */
        parser->error_message = NULL;
        if (*mark == '.' && parser->options.decimal_mark != SL_DECIMAL_COMMA &&
            !sl_parse_cell(text, length, type, value))
            return features;
        sl_normalize_number(text, length,
                            parser->matrix->text.separator != ',' &&
                                parser->options.decimal_mark != SL_DECIMAL_POINT);
    }
    parser->error_message =
        features >> DECIMAL_POINT & 1 && parser->options.decimal_mark == SL_DECIMAL_COMMA
            ? "has a point, but the decimal mark is a comma"
            : sl_parse_cell(text, length, type, value);
    return features | (parser->error_message ? 1U << BAD_ROW : 0);
}

static void store_cell(void *context, size_t index, char *text, size_t length) {
    row_parser *parser = context;
    const size_t column = index - parser->matrix->text.index_column_count;
    parser->width = length ? index + 1 : parser->width;
    if (column < parser->matrix->column_count)
        parser->features |=
            parse_cell(parser, text, length, parser->values + column * parser->value_size);
}

static void find_target_cell(void *context, size_t index, char *text, size_t length) {
    row_parser *parser = context;
    if (parser->features >> parser->target & 1)
        return;
    parser->target_index = index;
    snprintf(parser->target_text, sizeof parser->target_text, "%s", text);
    store_cell(parser, index, text, length);
}

/* Returns the row's cell count, excluding surplus empty cells at its end. */
static size_t parse_row(row_parser *parser, sl_cell_splitter *splitter, uint64_t row,
                        sl_cell_visitor *visit) {
    const sl_matrix *matrix = parser->matrix;
    const size_t expected_count = matrix->text.index_column_count + matrix->column_count;
    parser->values = (char *)matrix->value_buffer + row * matrix->column_count * parser->value_size;
    parser->features = 0;
    parser->width = 0;
    const size_t cell_count = sl_split_cells(splitter, matrix->text.rows[row], visit, parser);
    if (cell_count < expected_count || parser->width > expected_count)
        parser->features |= 1U << BAD_ROW;
    return sl_max(sl_min(cell_count, expected_count), parser->width);
}

static row_parser create_row_parser(const sl_matrix *matrix, sl_text_options options) {
    const sl_value_traits traits = sl_get_value_traits(matrix->type);
    return (row_parser){matrix, options, traits.size, .is_float = traits.mantissa_bits};
}

/* Stops early once a row has one of `stop_features`. */
static sortlab_status parse_rows(const sl_matrix *matrix, sl_text_options options,
                                 unsigned stop_features, uint64_t first_rows[FEATURE_COUNT],
                                 sortlab_error *error) {
    _Atomic bool is_stopped = false, is_out_of_memory = false;
    memset(first_rows, 0xFF, FEATURE_COUNT * sizeof *first_rows);
#pragma omp parallel reduction(min                                                                 \
                               : first_rows[:FEATURE_COUNT]) if (matrix->row_count *               \
                                                                     matrix->column_count >        \
                                                                 MIN_PARALLEL_VALUES)
    {
        sl_cell_splitter splitter;
        sl_open_splitter(&splitter, matrix->text.separator);
        row_parser parser = create_row_parser(matrix, options);
        unsigned seen_features = 0;
#pragma omp for schedule(monotonic : dynamic, sl_divide_up(VALUES_PER_CHUNK, matrix->column_count))
        for (uint64_t row = 0; row < matrix->row_count; row++) {
            if (is_stopped)
                continue;
            parse_row(&parser, &splitter, row, store_cell);
            for (unsigned new_features = parser.features & ~seen_features; new_features;
                 new_features &= new_features - 1)
                first_rows[__builtin_ctz(new_features)] = row;
            seen_features |= parser.features;
            if (seen_features & stop_features)
                is_stopped = true;
        }
        if (splitter.is_out_of_memory)
            is_out_of_memory = true;
        sl_close_splitter(&splitter);
    }
    return is_out_of_memory ? SL_OUT_OF_MEMORY(error) : SORTLAB_OK;
}

/* Parses a row again to locate its first cell with `target`. `cell_count` may be NULL. */
static row_parser locate_cell(const sl_matrix *matrix, sl_text_options options, uint64_t row,
                              row_feature target, size_t *cell_count) {
    sl_cell_splitter splitter;
    sl_open_splitter(&splitter, matrix->text.separator);
    row_parser parser = create_row_parser(matrix, options);
    parser.target = target;
    const size_t count = parse_row(&parser, &splitter, row, find_target_cell);
    if (cell_count)
        *cell_count = count;
    sl_close_splitter(&splitter);
    return parser;
}

static size_t get_row_line_number(const sl_matrix *matrix, uint64_t row) {
    return sl_get_line_number(matrix->text.text, matrix->text.rows[row].start);
}

static sortlab_status reject_cell(const sl_matrix *matrix, uint64_t row, const row_parser *cell,
                                  const char *error_message, sortlab_error *error) {
    return SL_FAIL(error, SORTLAB_INVALID, "%s, line %zu, cell %zu: '%s' %s (reading %s)",
                   matrix->name, get_row_line_number(matrix, row), cell->target_index + 1,
                   cell->target_text, error_message, sl_value_type_names[matrix->type]);
}

static sortlab_status reject_row(sl_matrix *matrix, sl_text_options options, uint64_t row,
                                 sortlab_error *error) {
    size_t cell_count = 0;
    const row_parser cell = locate_cell(matrix, options, row, BAD_ROW, &cell_count);
    /* Only a word at the start of the first row suggests a header. */
    const bool is_word =
        cell.error_message == sl_not_a_number_message && isalpha((unsigned char)*cell.target_text);
    matrix->text.ambiguities &=
        row == 0 && cell.target_index == 0 && is_word ? SL_AMBIGUOUS_HEADER : 0;
    if (cell.error_message)
        return reject_cell(matrix, row, &cell, cell.error_message, error);
    return SL_FAIL(
        error, SORTLAB_INVALID, "%s, line %zu: the row has %zu value%s, and the first has %" PRIu64,
        matrix->name, get_row_line_number(matrix, row), cell_count, cell_count == 1 ? "" : "s",
        matrix->text.index_column_count + matrix->column_count);
}

/* Rejects a '.' or ',' that would change the sort order if it were a thousands separator. A '.' is
 * ambiguous only with the separator ';', which suggests a locale with decimal commas. */
static sortlab_status check_decimal_marks(sl_matrix *matrix, sl_text_options options,
                                          const uint64_t *first_rows, sortlab_error *error) {
    sl_text_layout *layout = &matrix->text;
    layout->has_decimal_comma = first_rows[DECIMAL_COMMA] != NO_ROW;
    const bool has_point = first_rows[DECIMAL_POINT] != NO_ROW;
    const row_feature mark = layout->has_decimal_comma ? DECIMAL_COMMA : DECIMAL_POINT;
    const char *error_message = NULL;
    if (layout->has_decimal_comma && has_point) {
        error_message = "has a decimal comma, but other cells have a point";
        layout->ambiguities = 0;
    } else if (options.decimal_mark == SL_DETECT_DECIMAL_MARK &&
               first_rows[UNAMBIGUOUS_DECIMAL] == NO_ROW &&
               (layout->has_decimal_comma || (has_point && layout->separator == ';'))) {
        if (first_rows[INTEGER] != NO_ROW) {
            error_message = "may have a decimal mark or a thousands separator";
            layout->ambiguities = 0;
        }
        layout->ambiguities |= SL_AMBIGUOUS_DECIMAL_MARK;
    }
    if (!error_message)
        return SORTLAB_OK;
    const row_parser cell = locate_cell(matrix, options, first_rows[mark], mark, NULL);
    return reject_cell(matrix, first_rows[mark], &cell, error_message, error);
}

sortlab_status sl_parse_text_matrix(sl_matrix *matrix, const char *text, sl_text_options options,
                                    sortlab_error *error) {
    sl_text_layout *layout = &matrix->text;
    SL_TRY(sl_detect_text_layout(layout, text, matrix->name, options, error));
    matrix->row_count = layout->row_count;
    matrix->column_count = layout->value_column_count;
    matrix->shape = (sl_shape){2, {matrix->row_count, matrix->column_count}};
    matrix->type = options.has_type ? options.type : SORTLAB_INT64;
    const size_t row_size = matrix->column_count * sl_get_value_traits(matrix->type).size;
    SL_TRY(sl_check_memory((double)matrix->row_count * (double)row_size, matrix->name,
                           "save it as .npy", error));
    matrix->values = matrix->value_buffer = sl_allocate_array(matrix->row_count, row_size);
    if (!matrix->values)
        return SL_OUT_OF_MEMORY(error);

    /* Without a type, the first pass assumes int64, and stops at a cell that requires double. */
    uint64_t first_rows[FEATURE_COUNT];
    SL_TRY(parse_rows(matrix, options,
                      options.has_type ? 0 : 1U << NON_INTEGER | 1U << MISSING_VALUE, first_rows,
                      error));
    if (!options.has_type && sl_min(first_rows[NON_INTEGER], first_rows[MISSING_VALUE]) != NO_ROW) {
        matrix->type = SORTLAB_DOUBLE;
        SL_TRY(parse_rows(matrix, options, 0, first_rows, error));
        layout->is_integral = first_rows[NON_INTEGER] == NO_ROW;
    }
    if (first_rows[BAD_ROW] != NO_ROW)
        return reject_row(matrix, options, first_rows[BAD_ROW], error);
    if (first_rows[MISSING_VALUE] != NO_ROW) {
        const row_parser cell =
            locate_cell(matrix, options, first_rows[MISSING_VALUE], MISSING_VALUE, NULL);
        if (!cell.features)
            return SL_OUT_OF_MEMORY(error);
        if (*cell.target_text || (layout->separator != ' ' && matrix->column_count > 1))
            memcpy(layout->missing_value, cell.target_text, sizeof layout->missing_value);
    }
    return check_decimal_marks(matrix, options, first_rows, error);
}
