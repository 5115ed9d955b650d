/* SVG drawings. A comparator that exchanged is red; a descending comparator has an arrowhead. */
#include "networks/formats/drawing.h"
#include "support/arithmetic.h"
#include "support/utf8.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. */
enum {
    MARGIN = 16,
    HEADER_HEIGHT = 52,
    WIRE_PITCH = 24,
    COLUMN_PITCH = 11,
    LAYER_PADDING = 8,
    LAYER_GAP = 8,
    CHARACTER_WIDTH = 7,
    CELL_PITCH = 56,
    PANEL_HEADER_HEIGHT = 24,
    MAX_FOLDED_WIDTH = 1100
};

static void write_escaped_text(const char *text, FILE *stream) {
    while (*text) {
        const int length = sl_get_xml_character_length(text);
        if (*text == '<' || *text == '>' || *text == '&')
            fprintf(stream, "&#%d;", *text);
        else
            fprintf(stream, "%.*s", length ? length : 1, length ? text : "?");
        text += length ? length : 1;
    }
}

static void write_text_element(long x, long y, const char *style, const char *text, FILE *stream) {
    fprintf(stream, "<text x=\"%ld\" y=\"%ld\" %s>", x, y + 4, style);
    write_escaped_text(text, stream);
    fputs("</text>\n", stream);
}

static void write_number(long x, long y, const char *prefix, size_t number, FILE *stream) {
    fprintf(stream, "<text x=\"%ld\" y=\"%ld\" fill=\"#666\">%s%zu</text>\n", x, y + 4, prefix,
            number);
}

static void write_background(long x, long y, long width, long height, FILE *stream) {
    fprintf(stream,
            "<rect x=\"%ld\" y=\"%ld\" width=\"%ld\" height=\"%ld\" rx=\"4\" fill=\"#eef2f7\"/>\n",
            x, y, width, height);
}

static void write_svg_header(const sl_drawing *drawing, long width, long height, FILE *stream) {
    const sortlab_network *network = drawing->network;
    char title[160];
    const int length =
        snprintf(title, sizeof title, "%.80s: %u wires, %zu comparators, %zu layers",
                 drawing->options->title, network->wires, network->size, network->depth);
    width = (long)sl_max((uint64_t)width, 2 * MARGIN + CHARACTER_WIDTH * (uint64_t)length);
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%ld\" height=\"%ld\" "
            "viewBox=\"0 0 %ld %ld\" font-family=\"sans-serif\" font-size=\"12\" "
            "stroke=\"none\" text-anchor=\"middle\">\n<rect width=\"%ld\" height=\"%ld\" "
            "fill=\"white\"/>\n",
            width, height, width, height, width, height);
    write_text_element(MARGIN, MARGIN, "text-anchor=\"start\"", title, stream);
}

static const char *get_comparator_color(const sl_drawing *drawing, size_t step, uint32_t wire) {
    return sl_has_wire_changed(drawing, step, wire) ? "#c62828"
           : drawing->states                        ? "#78909c"
                                                    : "#1a237e";
}

static long get_wire_y(uint32_t wire) {
    return HEADER_HEIGHT + WIRE_PITCH * (long)wire + WIRE_PITCH / 2;
}

static long get_layer_width(const sl_drawing *drawing, size_t step) {
    return 2 * LAYER_PADDING + COLUMN_PITCH * ((long)drawing->column_counts[step - 1] - 1) + 6;
}

static void draw_comparator(sortlab_comparator comparator, long x, const char *color,
                            FILE *stream) {
    const long min_y = get_wire_y(comparator.min), max_y = get_wire_y(comparator.max);
    fprintf(stream,
            "<g fill=\"%s\"><line x1=\"%ld\" y1=\"%ld\" x2=\"%ld\" y2=\"%ld\" stroke=\"%s\" "
            "stroke-width=\"1.5\"/><circle cx=\"%ld\" cy=\"%ld\" r=\"3\"/>",
            color, x, min_y, x, max_y, color, x, min_y);
    if (max_y < min_y)
        fprintf(stream, "<path d=\"M%ld %ld l4 10 h-8 z\"/></g>\n", x, max_y - 1);
    else
        fprintf(stream, "<circle cx=\"%ld\" cy=\"%ld\" r=\"3\"/></g>\n", x, max_y);
}

static void draw_values(const sl_drawing *drawing, size_t step, long x, FILE *stream) {
    for (uint32_t wire = 0; drawing->states && wire < drawing->network->wires; wire++)
        write_text_element(x, get_wire_y(wire) - 8,
                           step && sl_has_wire_changed(drawing, step, wire) ? "fill=\"#c62828\""
                                                                            : "",
                           sl_format_value_label(drawing, step, wire).text, stream);
}

static bool draw_wire_diagram(const sl_drawing *drawing, FILE *stream) {
    const sortlab_network *network = drawing->network;
    const long gap = LAYER_GAP + CHARACTER_WIDTH * drawing->label_width, left = MARGIN + 24;
    long right = left + gap;
    for (size_t step = 1; step <= network->depth; step++)
        right += get_layer_width(drawing, step) + gap;
    const long height = WIRE_PITCH * (long)network->wires;
    write_svg_header(drawing, right + MARGIN, HEADER_HEIGHT + height + MARGIN, stream);
    long x = left + gap;
    for (size_t step = 1; step <= network->depth; x += get_layer_width(drawing, step++) + gap) {
        write_background(x, HEADER_HEIGHT, get_layer_width(drawing, step), height, stream);
        write_number(x + get_layer_width(drawing, step) / 2, HEADER_HEIGHT - 10, "", step, stream);
    }
    for (uint32_t wire = 0; wire < network->wires; wire++) {
        write_number(left - 16, get_wire_y(wire), "", wire, stream);
        fprintf(stream, "<line x1=\"%ld\" y1=\"%ld\" x2=\"%ld\" y2=\"%ld\" stroke=\"#555\"/>\n",
                left, get_wire_y(wire), right, get_wire_y(wire));
    }
    draw_values(drawing, 0, left + gap / 2, stream);
    const uint32_t *comparator_columns = drawing->comparator_columns;
    x = left + gap;
    for (size_t step = 1; step <= network->depth; step++) {
        const sortlab_layer layer = network->layers[step - 1];
        for (size_t i = 0; i < layer.size; i++)
            draw_comparator(layer.comparators[i],
                            x + LAYER_PADDING + 3 + COLUMN_PITCH * (long)*comparator_columns++,
                            get_comparator_color(drawing, step, layer.comparators[i].min), stream);
        x += get_layer_width(drawing, step) + gap;
        draw_values(drawing, step, x - gap / 2, stream);
    }
    fputs("</svg>\n", stream);
    return true;
}

typedef struct point {
    long x, y;
} point;

static point get_cell_center(const sl_drawing *drawing, point origin, uint32_t wire) {
    return (point){
        origin.x + CELL_PITCH / 2 + CELL_PITCH * (long)sl_get_folded_column(drawing->options, wire),
        origin.y + CELL_PITCH / 2 + CELL_PITCH * (long)(wire / drawing->options->fold_columns)};
}

/* Draws a quadratic Bezier curve, which bends if a straight edge would cross other cells. */
static void draw_edge(point start, point end, const char *color, FILE *stream) {
    const long dx = end.x - start.x, dy = end.y - start.y;
    const double length = hypot((double)dx, (double)dy);
    const bool crosses_cells =
        length > 1.5 * CELL_PITCH && (dx == 0 || dy == 0 || labs(dx) == labs(dy));
    const double curvature = crosses_cells ? 0.85 * CELL_PITCH / length : 0;
    fprintf(
        stream,
        "<path d=\"M%ld %ld Q%ld %ld %ld %ld\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>\n",
        start.x, start.y, start.x + dx / 2 + lround(curvature * (double)dy),
        start.y + dy / 2 - lround(curvature * (double)dx), end.x, end.y, color);
}

static void draw_panel(const sl_drawing *drawing, size_t step, point origin, FILE *stream) {
    const sortlab_layer layer = drawing->network->layers[step - 1];
    for (size_t i = 0; i < layer.size; i++)
        draw_edge(get_cell_center(drawing, origin, layer.comparators[i].min),
                  get_cell_center(drawing, origin, layer.comparators[i].max),
                  get_comparator_color(drawing, step, layer.comparators[i].min), stream);
    for (uint32_t wire = 0; wire < drawing->network->wires; wire++) {
        const point center = get_cell_center(drawing, origin, wire);
        fprintf(stream, "<circle cx=\"%ld\" cy=\"%ld\" r=\"13\" fill=\"white\" stroke=\"#555\"/>\n",
                center.x, center.y);
        if (drawing->states)
            write_text_element(center.x, center.y, "",
                               sl_format_value_label(drawing, step, wire).text, stream);
        else
            write_number(center.x, center.y, "", wire, stream);
    }
}

static bool draw_folded_diagram(const sl_drawing *drawing, FILE *stream) {
    const uint32_t column_count = drawing->options->fold_columns;
    const point panel_size = {CELL_PITCH * (long)column_count,
                              CELL_PITCH *
                                  (long)sl_divide_up(drawing->network->wires, column_count)};
    const point pitch = {panel_size.x + MARGIN, panel_size.y + PANEL_HEADER_HEIGHT + LAYER_GAP};
    const size_t panel_count = drawing->last_step + 1 - drawing->first_step;
    const size_t panels_per_row =
        sl_max(1, sl_min(panel_count, (size_t)(MAX_FOLDED_WIDTH / pitch.x)));
    write_svg_header(
        drawing, MARGIN + pitch.x * (long)panels_per_row,
        2 * MARGIN + LAYER_GAP + pitch.y * (long)sl_divide_up(panel_count, panels_per_row), stream);
    for (size_t panel = 0; panel < panel_count; panel++) {
        const point origin = {MARGIN + pitch.x * (long)(panel % panels_per_row),
                              2 * MARGIN + PANEL_HEADER_HEIGHT +
                                  pitch.y * (long)(panel / panels_per_row)};
        write_number(origin.x + panel_size.x / 2, origin.y - 10, "Layer ",
                     drawing->first_step + panel, stream);
        write_background(origin.x, origin.y, panel_size.x, panel_size.y, stream);
        draw_panel(drawing, drawing->first_step + panel, origin, stream);
    }
    fputs("</svg>\n", stream);
    return true;
}

sortlab_status sl_write_svg(const sortlab_network *network, const sortlab_write_options *options,
                            FILE *stream, sortlab_error *error) {
    return sl_draw_network(network, options,
                           options->fold_columns ? draw_folded_diagram : draw_wire_diagram, stream,
                           error);
}
