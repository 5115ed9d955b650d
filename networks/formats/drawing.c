/* Computes the column layout and the traced values for the text and SVG drawings. */
#include "networks/formats/drawing.h"

#include "support/arithmetic.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The limit on wires * layers. A larger drawing is unreadable, and few viewers can open it. */
enum { MAX_DRAWN_CELLS = 1 << 21 };

/* Greedy interval partitioning (the left-edge algorithm): in order of top wire, each comparator
 * takes the first column in which it overlaps no other. Returns the column count. */
static uint32_t assign_columns(sortlab_layer layer, uint32_t wire_count,
                               uint32_t *comparator_columns) {
    uint32_t comparator_by_top_wire[SORTLAB_MAX_DRAWN_WIRES] = {0},
             next_free_wire[SORTLAB_MAX_DRAWN_WIRES] = {0}, column_count = 1;
    for (uint32_t i = 0; i < layer.size; i++)
        comparator_by_top_wire[sl_min(layer.comparators[i].min, layer.comparators[i].max)] = i + 1;
    for (uint32_t wire = 0; wire < wire_count; wire++) {
        if (!comparator_by_top_wire[wire])
            continue;
        const sortlab_comparator comparator = layer.comparators[comparator_by_top_wire[wire] - 1];
        uint32_t column = 0;
        while (next_free_wire[column] > wire)
            column++;
        next_free_wire[column] = (uint32_t)sl_max(comparator.min, comparator.max) + 1;
        comparator_columns[comparator_by_top_wire[wire] - 1] = column;
        column_count = (uint32_t)sl_max(column_count, column + 1);
    }
    return column_count;
}

static void trace_values(sl_drawing *drawing) {
    const uint32_t wire_count = drawing->network->wires;
    memcpy(drawing->states, drawing->options->values, wire_count * sizeof *drawing->states);
    sortlab_network single_layer_network = *drawing->network;
    single_layer_network.depth = single_layer_network.prefix_depth =
        single_layer_network.unsorting_depth = 1;
    for (size_t step = 0; step < drawing->network->depth; step++, single_layer_network.layers++) {
        int64_t *state = drawing->states + (step + 1) * wire_count;
        memcpy(state, state - wire_count, wire_count * sizeof *state);
        sortlab_network_steps(&single_layer_network, state, NULL);
    }
    for (uint32_t wire = 0; wire < wire_count; wire++)
        drawing->label_width = (int)sl_max((size_t)drawing->label_width,
                                           strlen(sl_format_value_label(drawing, 0, wire).text));
}

sortlab_status sl_draw_network(const sortlab_network *network, const sortlab_write_options *options,
                               bool (*render)(const sl_drawing *, FILE *), FILE *stream,
                               sortlab_error *error) {
    if (network->wires > SORTLAB_MAX_DRAWN_WIRES ||
        network->wires * network->depth > MAX_DRAWN_CELLS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "cannot draw %u wires and %zu layers; expected at most %d wires, "
                       "and wires * layers <= %d",
                       network->wires, network->depth, SORTLAB_MAX_DRAWN_WIRES, MAX_DRAWN_CELLS);
    if (options->only_step > network->depth)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "cannot draw step %zu; expected at most %zu, the network's depth",
                       options->only_step, network->depth);
    sl_drawing drawing = {
        .network = network,
        .options = options,
        .comparator_columns = calloc(network->size + 1, sizeof(uint32_t)),
        .column_counts = calloc(network->depth + 1, sizeof(uint32_t)),
        .states =
            options->values ? calloc(network->depth + 1, network->wires * sizeof(int64_t)) : NULL,
        .first_step = options->only_step ? options->only_step : 1,
        .last_step = options->only_step ? options->only_step : network->depth,
    };
    bool succeeded =
        drawing.comparator_columns && drawing.column_counts && (drawing.states || !options->values);
    for (size_t step = 0, layer_offset = 0; succeeded && step < network->depth; step++) {
        drawing.column_counts[step] = assign_columns(network->layers[step], network->wires,
                                                     drawing.comparator_columns + layer_offset);
        layer_offset += network->layers[step].size;
    }
    if (succeeded && options->values)
        trace_values(&drawing);
    succeeded = succeeded && render(&drawing, stream);
    free(drawing.comparator_columns);
    free(drawing.column_counts);
    free(drawing.states);
    return succeeded ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
}

sl_value_label sl_format_value_label(const sl_drawing *drawing, size_t step, uint32_t wire) {
    const int64_t value = drawing->states[step * drawing->network->wires + wire];
    sl_value_label label;
    if (drawing->options->labels)
        snprintf(label.text, sizeof label.text, "%s", drawing->options->labels[value]);
    else
        snprintf(label.text, sizeof label.text, "%" PRId64, value);
    for (char *character = label.text; *character; character++)
        if (iscntrl((unsigned char)*character))
            *character = '?';
    return label;
}

bool sl_has_wire_changed(const sl_drawing *drawing, size_t step, uint32_t wire) {
    const size_t wire_count = drawing->network->wires;
    return drawing->states && drawing->states[step * wire_count + wire] !=
                                  drawing->states[(step - 1) * wire_count + wire];
}

uint32_t sl_get_folded_column(const sortlab_write_options *options, uint32_t wire) {
    const uint32_t column_count = options->fold_columns;
    return options->snake && wire / column_count % 2 ? column_count - 1 - wire % column_count
                                                     : wire % column_count;
}
