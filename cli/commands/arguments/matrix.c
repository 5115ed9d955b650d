/* Reads a matrix, and adds option hints to the diagnostics of io/. */
#include "cli/commands/arguments/matrix.h"

#include "cli/framework/messages.h"
#include "cli/framework/paths.h"
#include "support/value_types.h"

#include <inttypes.h>

static void report_text_layout(const sl_matrix *matrix) {
    const sl_text_layout *layout = &matrix->text;
    const char *name = matrix->name;
    if (layout->title)
        cli_print_note("%s: treated line %zu as a title", name,
                       sl_get_line_number(layout->text, layout->title));
    if (layout->header)
        cli_print_note("%s: treated line %zu as a header", name,
                       sl_get_line_number(layout->text, layout->header));
    if (layout->index_column_count)
        cli_print_note("%s: treated column 1%s as an index, which is not sorted", name,
                       layout->index_column_count > 1 ? " and the next unnamed ones" : "");
    if (layout->trailing_empty_row_count)
        cli_print_note("%s: ignored %" PRIu64 " empty row%s at the end", name,
                       layout->trailing_empty_row_count,
                       layout->trailing_empty_row_count == 1 ? "" : "s");
    if (layout->empty_column_count)
        cli_print_note(
            "%s: every row ends with an empty cell, which was not counted as a value; -n sets "
            "the row length",
            name);
    if (layout->ambiguities & SL_AMBIGUOUS_HEADER)
        cli_print_note("%s: treated line %zu as data; if it names the columns, give --header", name,
                       sl_get_line_number(layout->text, layout->rows->start));
    if (layout->ambiguities & SL_AMBIGUOUS_INDEX)
        cli_print_note("%s: treated column 1 as data; if it numbers the rows, give --index", name);
    if (layout->ambiguities & SL_AMBIGUOUS_DECIMAL_MARK)
        cli_print_note(
            "%s: treated '%c' as the decimal mark; thousands separators are not supported", name,
            layout->has_decimal_comma ? ',' : '.');
}

sl_matrix cli_read_matrix(const char *path, sl_text_options options) {
    cli_declare_input(path);
    sl_matrix matrix;
    if (sl_read_matrix(&matrix, path, options, &cli_error) != SORTLAB_OK)
        cli_fail("%s%s", cli_error.message,
                 matrix.text.ambiguities == SL_AMBIGUOUS_HEADER
                     ? "; if that line names the columns, give --header"
                 : matrix.text.ambiguities == SL_AMBIGUOUS_DECIMAL_MARK
                     ? "; remove thousands separators, or name the decimal mark with --decimal"
                     : "");
    if (matrix.npy_header && options.has_type && options.type != matrix.type)
        cli_fail("%s holds %s; --type applies only to text input", path,
                 sl_value_type_names[matrix.type]);
    report_text_layout(&matrix);
    return matrix;
}

sl_presence cli_resolve_presence(const char *option_name, bool is_present, bool is_absent) {
    if (is_present && is_absent)
        cli_fail("give --%s or --no-%s, not both", option_name, option_name);
    return is_present ? SL_PRESENT : is_absent ? SL_ABSENT : SL_DETECT_PRESENCE;
}
