/* ASCII drawings. A comparator's endpoints are 'o', or 'x' if it exchanged; '^' marks a descending
 * comparator. */
#include "networks/formats/drawing.h"
#include "support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMN_WIDTH = 2, LAYER_GAP = 3 };

static int count_digits(uint32_t number) {
    return snprintf(NULL, 0, "%u", number);
}

/* Line 2w shows wire w, and line 2w + 1 the gap below it. Returns `cursor` advanced past the
 * value. */
static char *render_value(const sl_drawing *drawing, size_t step, uint32_t line, char *cursor) {
    if (!drawing->states)
        return cursor;
    if (line % 2 == 0) {
        const sl_value_label label = sl_format_value_label(drawing, step, line / 2);
        memset(cursor, ' ', (size_t)drawing->label_width + 2);
        const size_t length = strlen(label.text);
        for (size_t i = 0; i < length; i++)
            cursor[1 + (size_t)drawing->label_width - length + i] = label.text[i];
    }
    return cursor + drawing->label_width + 2;
}

static void render_layer(const sl_drawing *drawing, size_t step, const uint32_t *comparator_columns,
                         uint32_t line, char *cursor) {
    const sortlab_layer layer = drawing->network->layers[step - 1];
    for (size_t i = 0; i < layer.size; i++) {
        const sortlab_comparator comparator = layer.comparators[i];
        char *cell = cursor + COLUMN_WIDTH * comparator_columns[i];
        if (line == 2 * comparator.max && comparator.max < comparator.min)
            *cell = '^';
        else if (line == 2 * comparator.min || line == 2 * comparator.max)
            *cell = sl_has_wire_changed(drawing, step, comparator.min) ? 'x' : 'o';
        else if ((line < 2 * comparator.min) != (line < 2 * comparator.max))
            *cell = '|';
    }
}

static bool draw_wire_diagram(const sl_drawing *drawing, FILE *stream) {
    const sortlab_network *network = drawing->network;
    const size_t gap = drawing->states ? 1 : LAYER_GAP - 1;
    const size_t value_width = drawing->states ? (size_t)drawing->label_width + 2 : 0;
    size_t width = value_width + (drawing->states ? 0 : 1);
    for (size_t step = 0; step < network->depth; step++)
        width += gap + COLUMN_WIDTH * drawing->column_counts[step] + value_width;
    char *text = malloc(width + 1);
    for (uint32_t line = 0; text && line < 2 * network->wires - 1; line++) {
        memset(text, line % 2 ? ' ' : '-', width);
        char *cursor = render_value(drawing, 0, line, text);
        const uint32_t *comparator_columns = drawing->comparator_columns;
        for (size_t step = 1; step <= network->depth; step++) {
            render_layer(drawing, step, comparator_columns, line, cursor + gap);
            comparator_columns += network->layers[step - 1].size;
            cursor = render_value(drawing, step, line,
                                  cursor + gap + COLUMN_WIDTH * drawing->column_counts[step - 1]);
        }
        int line_length = (int)width;
        while (line_length && text[line_length - 1] == ' ')
            line_length--;
        const int margin = count_digits(network->wires - 1);
        if (line % 2)
            fprintf(stream, "%*s%.*s\n", line_length ? margin + 1 : 0, "", line_length, text);
        else
            fprintf(stream, "%*u%c%.*s\n", margin, line / 2, drawing->states ? ':' : ' ',
                    line_length, text);
    }
    const bool succeeded = text != NULL;
    free(text);
    return succeeded;
}

/* A cell shows its wire and the partner wire: 0<3 receives the smaller value, 3>0 the larger. */
static void draw_folded_cell(const sl_drawing *drawing, size_t step, uint32_t wire, FILE *stream) {
    const sortlab_layer layer = drawing->network->layers[step - 1];
    const int digit_count = count_digits(drawing->network->wires - 1);
    char partner_label[16] = "";
    for (size_t i = 0; i < layer.size; i++) {
        const sortlab_comparator comparator = layer.comparators[i];
        if (comparator.min == wire || comparator.max == wire)
            snprintf(partner_label, sizeof partner_label, "%c%u",
                     (comparator.min == wire) != drawing->network->largest_first ? '<' : '>',
                     comparator.min + comparator.max - wire);
    }
    fprintf(stream, "  %*u%-*s", digit_count, wire, digit_count + 1, partner_label);
    if (drawing->states)
        fprintf(stream, " (%*s)", drawing->label_width,
                sl_format_value_label(drawing, step, wire).text);
}

static bool draw_folded_diagram(const sl_drawing *drawing, FILE *stream) {
    const uint32_t wire_count = drawing->network->wires,
                   column_count = drawing->options->fold_columns;
    const int cell_width =
        2 * count_digits(wire_count - 1) + 3 + (drawing->states ? drawing->label_width + 3 : 0);
    for (size_t step = drawing->first_step; step <= drawing->last_step; step++) {
        fprintf(stream, "%sLayer %zu\n", step > drawing->first_step ? "\n" : "", step);
        for (uint32_t cell = 0; cell < sl_round_up(wire_count, column_count); cell++) {
            const uint32_t wire =
                cell - cell % column_count + sl_get_folded_column(drawing->options, cell);
            if (wire < wire_count)
                draw_folded_cell(drawing, step, wire, stream);
            else
                fprintf(stream, "%*s", cell_width, "");
            if ((cell + 1) % column_count == 0)
                fputc('\n', stream);
        }
    }
    return true;
}

sortlab_status sl_write_text(const sortlab_network *network, const sortlab_write_options *options,
                             FILE *stream, sortlab_error *error) {
    return sl_draw_network(network, options,
                           options->fold_columns ? draw_folded_diagram : draw_wire_diagram, stream,
                           error);
}
