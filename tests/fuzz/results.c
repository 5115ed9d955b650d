/* Fuzzes the parser of saved comparisons, and every table and figure of `sortlab compare --from`.
 * The linker's --wrap option replaces the calls that open a file, start gnuplot or print a note. */
#include "compare/report/results.h"
#include "cli/commands/compare/json_file.h"
#include "cli/render/compare_figures.h"
#include "cli/render/compare_tables.h"
#include "cli/render/table.h"
#include "plots/figure.h"
#include "tests/fuzz/fuzz.h"

static output_capture output;

FILE *open_captured_output(const char *path) __asm__("__wrap_cli_output_open");
FILE *open_captured_output(const char *path) {
    (void)path;
    return output.stream;
}

__typeof__(sl_figure_draw) write_figure_script __asm__("__wrap_sl_figure_draw");
sortlab_status write_figure_script(const sl_figure *figure, sl_image_format format, FILE *image,
                                   sortlab_error *error) {
    (void)error;
    sl_figure_write_script(figure, format, image);
    return SORTLAB_OK;
}

void discard_note(const char *format, ...) __asm__("__wrap_cli_print_note");
void discard_note(const char *format, ...) {
    (void)format;
}

static void check_save_round_trip(json_t *comparisons) {
    output_capture file;
    cli_save_comparisons(comparisons, start_capture(&file));
    fclose(file.stream);
    json_t *reloaded = NULL;
    CHECK(sl_parse_comparisons(&reloaded, file.bytes, file.size, NULL) == SORTLAB_OK);
    CHECK(json_array_size(reloaded) == json_array_size(comparisons));
    json_decref(reloaded);
    free(file.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *comparisons = NULL;
    sortlab_error error = {""};
    if (!is_input_accepted(sl_parse_comparisons(&comparisons, (const char *)data, size, &error),
                           &error))
        return 0;
    check_save_round_trip(comparisons);
    start_capture(&output);
    for (int format = 0; cli_format_names[format]; format++)
        if (format != FORMAT_JSON)
            cli_print_comparisons(comparisons, format, output.stream);
    cli_plot_comparisons(comparisons, "figure.svg");
    fclose(output.stream);
    free(output.bytes);
    json_decref(comparisons);
    return 0;
}
