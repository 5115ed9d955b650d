/* Fuzzes the text matrix reader with several options, and the writer with each separator. */
#include "io/matrix.h"
#include "io/text_reader.h"
#include "support/value_types.h"
#include "tests/fuzz/fuzz.h"

static output_capture write_matrix(const sl_matrix *matrix, const char *path) {
    output_capture text;
    sl_matrix_writer writer;
    CHECK(sl_plan_matrix_output(&writer, matrix, path, NULL) == SORTLAB_OK);
    CHECK(sl_write_matrix_header(&writer, start_capture(&text), NULL) == SORTLAB_OK);
    CHECK(sl_write_matrix_rows(&writer, matrix->values, matrix->row_count, NULL) == SORTLAB_OK);
    fclose(text.stream);
    return text;
}

/* The values round-trip when written without headers or labels, with the input's separator and
 * decimal mark. */
static void check_round_trip(sl_matrix matrix) {
    const sl_text_layout original = matrix.text;
    matrix.text = sl_get_default_text_layout();
    matrix.text.separator = original.separator;
    matrix.text.has_decimal_comma = original.has_decimal_comma;
    matrix.text.is_integral = original.is_integral;
    const output_capture text = write_matrix(&matrix, "output");
    const sl_text_options options = {true,
                                     matrix.type,
                                     SL_ABSENT,
                                     SL_ABSENT,
                                     original.has_decimal_comma ? SL_DECIMAL_COMMA
                                                                : SL_DECIMAL_POINT,
                                     0};
    sl_matrix reloaded = {.name = "output"};
    CHECK(sl_parse_text_matrix(&reloaded, text.bytes, options, NULL) == SORTLAB_OK);
    CHECK(reloaded.row_count == matrix.row_count && reloaded.column_count == matrix.column_count);
    /* Text does not preserve the sign or the payload of a NaN. */
    CHECK(strstr(text.bytes, "nan") || !memcmp(reloaded.values, matrix.values,
                                               reloaded.row_count * reloaded.column_count *
                                                   sl_get_value_traits(reloaded.type).size));
    sl_close_matrix(&reloaded);
    free(text.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const paths[] = {"output", "output.csv", "output.tsv"};
    char *text = strndup((const char *)data, size);
    const sl_text_options options[] = {{0},
                                       {true, (sortlab_value_type)(size % SL_VALUE_TYPE_COUNT),
                                        (sl_presence)(size % 3), (sl_presence)(size / 3 % 3),
                                        (sl_decimal_mark)(size / 9 % 3), size / 27 % 4}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        sl_matrix matrix = {.name = "input"};
        sortlab_error error = {""};
        if (is_input_accepted(sl_parse_text_matrix(&matrix, text, options[i], &error), &error)) {
            check_round_trip(matrix);
            for (size_t path_index = 0; path_index < sizeof paths / sizeof *paths; path_index++)
                free(write_matrix(&matrix, paths[path_index]).bytes);
        }
        sl_close_matrix(&matrix);
    }
    free(text);
    return 0;
}
