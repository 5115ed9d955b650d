/* The layout shared by the text and SVG drawings: comparator columns and traced wire values. */
#pragma once

#include "networks/formats/writers.h"

typedef struct sl_drawing {
    const sortlab_network *network;
    const sortlab_write_options *options;
    /* The column of each comparator within its layer, for all layers in order. */
    uint32_t *comparator_columns;
    uint32_t *column_counts; /* Per layer; at least 1. */
    /* (depth + 1) x wires: the input, then the values after each step. NULL without
     * options->values. */
    int64_t *states;
    int label_width; /* The maximum length of a value label; 0 without options->values. */
    size_t first_step, last_step; /* The steps that a folded drawing shows, inclusive. */
} sl_drawing;

/* Computes the layout and calls `render`, which returns false if it runs out of memory. */
sortlab_status sl_draw_network(const sortlab_network *network, const sortlab_write_options *options,
                               bool (*render)(const sl_drawing *, FILE *), FILE *stream,
                               sortlab_error *error);

typedef struct sl_value_label {
    char text[32];
} sl_value_label;

/* Formats the value on `wire` after `step` steps. Requires drawing->states. */
sl_value_label sl_format_value_label(const sl_drawing *drawing, size_t step, uint32_t wire);

/* Whether step `step` (1-based) changed the value on `wire`. False without options->values. */
bool sl_has_wire_changed(const sl_drawing *drawing, size_t step, uint32_t wire);

/* Returns the column of `wire` in the folded array. Within a row the mapping is its own inverse, so
 * it also maps a cell index to a wire offset. */
uint32_t sl_get_folded_column(const sortlab_write_options *options, uint32_t wire);
