/* Fuzzes the .npy readers for matrices and for records. */
#include "io/matrix.h"
#include "io/matrix_npy.h"
#include "io/record_file.h"
#include "tests/fuzz/fuzz.h"

/* Writing an accepted matrix reproduces the input byte for byte. */
static void check_matrix_round_trip(const char *bytes, size_t size) {
    sl_matrix matrix = {.name = "input"};
    sortlab_error error = {""};
    if (is_input_accepted(sl_parse_npy_matrix(&matrix, bytes, size, &error), &error)) {
        output_capture file;
        sl_matrix_writer writer;
        CHECK(sl_plan_matrix_output(&writer, &matrix, "output", NULL) == SORTLAB_OK);
        CHECK(sl_write_matrix_header(&writer, start_capture(&file), NULL) == SORTLAB_OK);
        CHECK(sl_write_matrix_rows(&writer, matrix.values, matrix.row_count, NULL) == SORTLAB_OK);
        fclose(file.stream);
        CHECK(file.size == size && !memcmp(file.bytes, bytes, size));
        free(file.bytes);
    }
    sl_close_matrix(&matrix);
}

/* The header and the records add up to the file size, and the key offset is inside a record. */
static void check_record_layout(const char *bytes, size_t size, const char *key) {
    sl_record_file input = {.file = {.path = "input", .bytes = bytes, .size = size}};
    sortlab_error error = {""};
    if (!is_input_accepted(
            sl_describe_records(&input, (sl_record_options){key, 0}, &(bool){false}, &error),
            &error))
        return;
    const sortlab_sort_spec spec = input.spec;
    CHECK(input.header_size + (__uint128_t)spec.count * spec.record_size == size);
    CHECK(spec.key_offset < spec.record_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const keys[] = {NULL, "0", "key", "cell.id", "i32@4"};
    check_matrix_round_trip((const char *)data, size);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        check_record_layout((const char *)data, size, keys[i]);
    return 0;
}
