/* The description of a figure, and its rendering by gnuplot. Text is rendered literally, except
 * that long text is truncated and a byte that is not valid UTF-8 becomes a question mark. */
#pragma once

#include "sortlab/status.h"

#include <stddef.h>
#include <stdio.h>

typedef enum sl_series_style {
    SL_LINE_WITH_POINTS,
    SL_POINTS,
    SL_FITTED_LINE, /* Dashed, in the color of the preceding series. */
    SL_BARS         /* At integer x; the bars of a panel's series are grouped side by side. */
} sl_series_style;

typedef struct sl_point {
    double x, y;      /* x is a count, so the x axis has tics at integers. */
    double low, high; /* The ends of an error bar, drawn if low < high. */
} sl_point;

typedef struct sl_series {
    const char *label; /* NULL omits the series from the legend. */
    sl_series_style style;
    const sl_point *points; /* In ascending order of x. */
    size_t point_count;     /* An empty series is not drawn, but its color stays reserved. */
} sl_series;

typedef struct sl_panel {
    const char *title, *x_label, *y_label;
    bool is_log_x, is_log_y;
    /* If not NULL, the panel is a horizontal bar chart: the point with x = i is a bar of length y
     * labeled categories[i], with category 0 at the top. x_label is then ignored. */
    const char *const *categories;
    size_t category_count;
    const sl_series *series;
    size_t series_count;
} sl_panel;

typedef struct sl_figure {
    const char *title;
    const sl_panel *panels; /* Laid out in row-major order. Each must have a point. */
    size_t panel_count;
} sl_figure;

typedef enum sl_image_format { SL_SVG, SL_PNG, SL_PDF } sl_image_format;

/* Selects the image format from the extension of `path`. */
sortlab_status sl_get_image_format(const char *path, sl_image_format *format, sortlab_error *error);

/* Writes the gnuplot script, data included, that prints the image to standard output. */
void sl_figure_write_script(const sl_figure *figure, sl_image_format format, FILE *script);

/* Runs gnuplot, without a shell, and copies its output to `image`. */
sortlab_status sl_figure_draw(const sl_figure *figure, sl_image_format format, FILE *image,
                              sortlab_error *error);
