/* Generates the gnuplot script for a figure. */
#include "plots/figure.h"

#include "support/arithmetic.h"
#include "support/utf8.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_COLUMNS = 2 };
/* In pixels. A panel grows with its legend, so that the plot area keeps its size. */
enum {
    PANEL_WIDTH = 700,
    PANEL_HEIGHT = 420,
    LINE_HEIGHT = 20,
    CHARACTER_WIDTH = 8,
    PIXELS_PER_INCH = 96
};

/* In characters. Longer text would displace the plot area. */
enum { MAX_TITLE_LENGTH = 110, MAX_LABEL_LENGTH = 36 };

/* Above these counts, point markers or tics would overlap. */
enum { MAX_MARKED_POINTS = 50, MAX_TICS = 12 };

/* Seven colors of the colorblind-safe Okabe-Ito palette, then two more. */
static const char *const colors[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00",
                                     "#56B4E9", "#000000", "#882255", "#999933"};
static const int point_types[] = {7, 5, 9, 13, 11, 6, 4};

/* Writes one ASCII character, as an octal escape if it is special, and returns whether it was
 * escaped. gnuplot decodes octal escapes after it has processed quotes, backticks and macros, so
 * escaped text is never executed. gnuplot 5.4 reads a fourth digit after a leading 0 and 6.0 does
 * not, so a digit that follows an escape is also escaped. */
static bool write_ascii(FILE *script, const char *character, bool follows_escape) {
    const bool is_escaped = isdigit(*character)
                                ? follows_escape
                                : !isalpha(*character) && !strchr(" ,.:=-+()/", *character);
    fprintf(script, is_escaped ? "\\%03o" : "%c", (unsigned)*character);
    /* The terminals still interpret \U+221E, and in SVG &#x41; and ]]>. An invisible word joiner
     * (U+2060) breaks these sequences. */
    if (!strncmp(character, "\\U", 2) || !strncmp(character, "&#", 2) ||
        !strncmp(character, "]>", 2))
        fputs("\u2060", script);
    return is_escaped;
}

/* Writes `text` as a string literal of about `max_length` characters at most. `is_format` doubles
 * each %, as a tic label requires. */
static void write_quoted_text(FILE *script, const char *text, size_t max_length, bool is_format) {
    fputc('"', script);
    bool follows_escape = false;
    for (size_t written_count = 0; text && *text; written_count++) {
        if (written_count == max_length / 2 && strlen(text) > max_length / 2 + strlen("...")) {
            fputs("...", script); /* Elides the middle, since paths differ at their ends. */
            text += strlen(text) - max_length / 2;
            while ((*text & 0xC0) == 0x80 && text[1])
                text++;
        }
        const int length = sl_get_xml_character_length(text);
        if (length == 1)
            follows_escape = write_ascii(script, text, follows_escape);
        else
            fprintf(script, "%.*s", length ? length : 1, length ? text : "?");
        if (is_format && *text == '%')
            write_ascii(script, text, follows_escape);
        text += length ? length : 1;
    }
    fputc('"', script);
}

static void write_setting(FILE *script, const char *name, const char *text) {
    fprintf(script, "set %s ", name);
    write_quoted_text(script, text, MAX_TITLE_LENGTH, false);
    fputc('\n', script);
}

static void write_terminal(FILE *script, sl_image_format format, size_t width, size_t height) {
    if (format == SL_PDF)
        fprintf(script, "set terminal pdfcairo size %gin,%gin font 'sans,11'",
                (double)width / PIXELS_PER_INCH, (double)height / PIXELS_PER_INCH);
    else
        fprintf(script, "set terminal %s size %zu,%zu font 'sans,%d'",
                format == SL_SVG ? "svg" : "pngcairo", width, height, format == SL_SVG ? 12 : 10);
    fputs(" noenhanced background 'white'\nset encoding utf8\n", script);
}

static void write_axis(FILE *script, char axis, const char *label, bool is_logarithmic) {
    write_setting(script, axis == 'x' ? "xlabel" : "ylabel", label);
    fprintf(script, "set %ctics nomirror out\nset format %c '%%g'\n", axis, axis);
    if (is_logarithmic)
        fprintf(script, "set logscale %c\n", axis);
}

/* The minimum x greater than `bound` in the panel, excluding fitted lines; INFINITY if none. */
static double find_next_x(const sl_panel *panel, double bound) {
    double min_x = INFINITY;
    for (const sl_series *series = panel->series; series < panel->series + panel->series_count;
         series++)
        for (size_t i = 0; series->style != SL_FITTED_LINE && i < series->point_count; i++)
            if (series->points[i].x > bound)
                min_x = fmin(min_x, series->points[i].x);
    return min_x;
}

static double find_max_x(const sl_panel *panel) {
    double max_x = 0;
    for (const sl_series *series = panel->series; series < panel->series + panel->series_count;
         series++)
        if (series->point_count)
            max_x = fmax(max_x, series->points[series->point_count - 1].x);
    return max_x;
}

/* A logarithmic axis has its tics at the data points, which may span less than a decade. */
static void write_x_range(FILE *script, const sl_panel *panel) {
    const double min_x = find_next_x(panel, -1), max_x = find_max_x(panel);
    if (!panel->is_log_x) {
        fprintf(script, "set xrange [%.12g:%.12g]\n", min_x - 0.6, max_x + 0.6);
        if (max_x - min_x < 2 * MAX_TICS)
            fputs("set xtics 1\n", script);
        return;
    }
    const double tic_ratio = fmax(pow(max_x / min_x, 1.0 / MAX_TICS), 1.01);
    fprintf(script, "set xrange [%.12g:%.12g]\nset xtics (", min_x / sqrt(tic_ratio),
            max_x * sqrt(tic_ratio));
    double x = min_x;
    while (isfinite(x)) {
        fprintf(script, x < 1e5 ? "%s'%.0f' %.12g" : "%s'%.3g' %.12g", x > min_x ? ", " : "", x, x);
        x = find_next_x(panel, x * tic_ratio);
    }
    fputs(")\n", script);
}

/* Bars cannot start at 0 on a logarithmic axis; they start at half of the minimum y. */
static double compute_bar_origin(const sl_panel *panel) {
    double min_y = INFINITY;
    for (size_t i = 0; i < panel->series_count; i++)
        for (size_t j = 0; j < panel->series[i].point_count; j++)
            min_y = fmin(min_y, panel->series[i].points[j].y);
    return panel->is_log_y ? min_y / 2 : 0;
}

static void write_axes(FILE *script, const sl_panel *panel) {
    if (!panel->categories) {
        write_axis(script, 'x', panel->x_label, panel->is_log_x);
        write_x_range(script, panel);
        write_axis(script, 'y', panel->y_label, panel->is_log_y);
        if (!panel->is_log_y) /* gnuplot rejects the empty range of all-zero data. */
            fputs("set yrange [0:1e-9<*]\n", script);
        return;
    }
    write_axis(script, 'x', panel->y_label, panel->is_log_y);
    fprintf(script, "set xrange [%g:*]\n", compute_bar_origin(panel));
    fprintf(script, "set yrange [%g:-0.7]\nset grid noytics\nset ytics nomirror scale 0 (",
            (double)panel->category_count - 0.3);
    for (size_t i = 0; i < panel->category_count; i++) {
        fputs(i ? ", " : "", script);
        write_quoted_text(script, panel->categories[i], MAX_LABEL_LENGTH, true);
        fprintf(script, " %zu", i);
    }
    fputs(")\n", script);
}

static void write_data(FILE *script, const sl_series *series, size_t index) {
    fprintf(script, "$series%zu << END\n", index);
    for (const sl_point *point = series->points; point < series->points + series->point_count;
         point++)
        fprintf(script, "%.12g %.12g %.12g %.12g\n", point->x, point->y,
                point->low < point->high ? point->low : point->y,
                point->low < point->high ? point->high : point->y);
    fputs("END\n", script);
}

static bool has_error_bars(const sl_series *series) {
    for (size_t i = 0; i < series->point_count; i++)
        if (series->points[i].low < series->points[i].high)
            return true;
    return false;
}

static void write_plot_clause(FILE *script, const sl_panel *panel, size_t index,
                              size_t style_index) {
    const sl_series *series = &panel->series[index];
    const char *color = colors[style_index % SL_LENGTH(colors)];
    const double bar_width = 0.8 / (double)panel->series_count;
    const double bar_offset =
        series->style == SL_BARS ? ((double)index + 0.5) * bar_width - 0.4 : 0;
    fprintf(script, "$series%zu using ", index);
    if (panel->categories)
        fprintf(script, "2:1:(%g):2:($1-0.35):($1+0.35) with boxxyerror",
                compute_bar_origin(panel));
    else if (series->style == SL_BARS)
        fprintf(script, "($1+%g):2:(%g) with boxes", bar_offset, bar_width);
    else if (series->style == SL_FITTED_LINE)
        fputs("1:2 with lines dashtype 2", script);
    else if (series->style == SL_LINE_WITH_POINTS && series->point_count > MAX_MARKED_POINTS)
        fputs("1:2 with lines linewidth 2", script);
    else
        fprintf(script, "1:2 with %s pointtype %d pointsize 0.7",
                series->style == SL_POINTS ? "points" : "linespoints linewidth 1.5",
                point_types[style_index % SL_LENGTH(point_types)]);
    fprintf(script, " linecolor rgb '%s' title ", color);
    write_quoted_text(script, series->label, MAX_LABEL_LENGTH, false);
    if (!has_error_bars(series))
        return;
    fprintf(script, ", $series%zu using ", index);
    if (panel->categories)
        fputs("2:1:3:4 with xerrorbars", script);
    else
        fprintf(script, "($1+%g):2:3:4 with yerrorbars", bar_offset);
    fprintf(script, " pointtype 0 linecolor rgb '%s' notitle",
            series->style == SL_BARS ? "black" : color);
}

static void write_panel(FILE *script, const sl_panel *panel) {
    fputs("reset\nset border 3\nset grid linecolor rgb '#dddddd' linetype 1\n"
          "set style fill solid 0.9 noborder\nset pointintervalbox 0.01\n",
          script);
    fputs("set key outside right top Left reverse samplen 2\n", script);
    write_setting(script, "title", panel->title);
    write_axes(script, panel);
    for (size_t i = 0; i < panel->series_count; i++)
        write_data(script, &panel->series[i], i);
    const char *separator = "plot ";
    for (size_t i = 0, style_index = 0; i < panel->series_count; i++) {
        style_index += i > 0 && panel->series[i].style != SL_FITTED_LINE;
        if (panel->series[i].point_count == 0)
            continue;
        fputs(separator, script);
        separator = ", ";
        write_plot_clause(script, panel, i, style_index);
    }
    fputc('\n', script);
}

void sl_figure_write_script(const sl_figure *figure, sl_image_format format, FILE *script) {
    const size_t column_count = sl_min(MAX_COLUMNS, figure->panel_count);
    const size_t row_count = sl_divide_up(figure->panel_count, column_count);
    size_t line_count = 0, max_label_length = 0;
    for (const sl_panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++) {
        size_t label_count = 0;
        for (size_t i = 0; i < panel->series_count; i++)
            if (panel->series[i].label) {
                label_count++;
                max_label_length =
                    sl_max(max_label_length, strnlen(panel->series[i].label, MAX_LABEL_LENGTH));
            }
        line_count = sl_max(line_count, sl_max(label_count, panel->category_count));
    }
    const size_t height = sl_max(PANEL_HEIGHT, LINE_HEIGHT * (line_count + 7));
    write_terminal(script, format,
                   column_count * (PANEL_WIDTH + CHARACTER_WIDTH * max_label_length),
                   row_count * height);
    fprintf(script, "set multiplot layout %zu,%zu", row_count, column_count);
    if (figure->title) {
        fputs(" title ", script);
        write_quoted_text(script, figure->title, MAX_TITLE_LENGTH, false);
    }
    fputc('\n', script);
    for (size_t i = 0; i < figure->panel_count; i++)
        write_panel(script, &figure->panels[i]);
    fputs("unset multiplot\n", script);
}
