/* Propagates the known relations a <= b between wires through the layers.
 *
 * On 0-1 values, a wire after a window of layers is a disjunction of terms, each an AND of wires
 * before the window. Wire a is at most wire b if every term of a implies b. To test a term, set its
 * wires and their known upper bounds to 1, and evaluate the window. Windows of two layers suffice
 * for Shellsort networks such as Pratt's, which have too many reachable states to enumerate. */
#include "networks/proof/partial_order.h"

#include "support/error.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct layer_state {
    uint32_t *partners; /* partners[w] is w if wire w has no comparator in this layer. */
    /* less_equal[a * wire_count + b] is 1 if a <= b is known at the layer's input. */
    uint8_t *less_equal;
} layer_state;

typedef struct layer_window {
    uint32_t wire_count;
    layer_state layers[3]; /* The previous, current and next layer. */
    uint8_t *wire_values, *implied_ones;
} layer_window;

/* Sets to 1 the wire_values that one term of `wire` implies. Each maximum (OR) in the formula
 * consumes one bit of `choice_bits` to select its operand. */
static void assign_term(const layer_window *window, int first_layer, int last_layer, uint32_t wire,
                        unsigned *choice_bits) {
    if (last_layer < first_layer) {
        const uint8_t *restrict row =
            window->layers[first_layer].less_equal + (size_t)wire * window->wire_count;
        uint8_t *restrict wire_values = window->wire_values;
        for (uint32_t i = 0, wire_count = window->wire_count; i < wire_count; i++)
            wire_values[i] |= row[i];
        return;
    }
    const uint32_t partner = window->layers[last_layer].partners[wire];
    if (partner < wire) {
        wire = *choice_bits & 1 ? partner : wire;
        *choice_bits >>= 1;
    } else if (partner > wire) {
        assign_term(window, first_layer, last_layer - 1, partner, choice_bits);
    }
    assign_term(window, first_layer, last_layer - 1, wire, choice_bits);
}

static void apply_layer(const uint32_t *partners, uint32_t wire_count, uint8_t *wire_values) {
    for (uint32_t wire = 0; wire < wire_count; wire++)
        if (partners[wire] > wire) {
            const uint8_t low = wire_values[wire], high = wire_values[partners[wire]];
            wire_values[wire] = low & high;
            wire_values[partners[wire]] = low | high;
        }
}

/* Adds to `relation_row` the upper bounds of `wire` that follow from the layers `first_layer`
 * through the current one. */
static void infer_relations(const layer_window *window, int first_layer, uint32_t wire,
                            uint8_t *relation_row) {
    const uint32_t wire_count = window->wire_count;
    memset(window->implied_ones, 1, wire_count);
    for (unsigned term = 0; term < 4U >> first_layer; term++) {
        unsigned choice_bits = term;
        memset(window->wire_values, 0, wire_count);
        assign_term(window, first_layer, 1, wire, &choice_bits);
        if (choice_bits)
            continue; /* Unconsumed bits: this duplicates an earlier term. */
        for (int layer = first_layer; layer <= 1; layer++)
            apply_layer(window->layers[layer].partners, wire_count, window->wire_values);
        for (uint32_t i = 0; i < wire_count; i++)
            window->implied_ones[i] &= window->wire_values[i];
    }
    for (uint32_t i = 0; i < wire_count; i++)
        relation_row[i] |= window->implied_ones[i];
}

static void reset_layer_state(layer_state *state, uint32_t wire_count) {
    memset(state->less_equal, 0, (size_t)wire_count * wire_count);
    for (uint32_t wire = 0; wire < wire_count; wire++) {
        state->partners[wire] = wire;
        state->less_equal[(size_t)wire * wire_count + wire] = 1;
    }
}

static bool prove_property(layer_window *window, const sl_property *property) {
    const uint32_t wire_count = property->wire_count;
    layer_state *layers = window->layers;
    reset_layer_state(&layers[0], wire_count);
    reset_layer_state(&layers[1], wire_count);
    for (size_t layer = 0, i = 0; layer < property->layer_count; layer++) {
        for (; i < property->layer_ends[layer]; i++) {
            layers[1].partners[property->comparators[i].min] = property->comparators[i].max;
            layers[1].partners[property->comparators[i].max] = property->comparators[i].min;
        }
        reset_layer_state(&layers[2], wire_count);
        for (uint32_t wire = 0; wire < wire_count; wire++)
            for (int first_layer = 0; first_layer <= 1; first_layer++)
                infer_relations(window, first_layer, wire,
                                layers[2].less_equal + (size_t)wire * wire_count);
        const layer_state oldest = layers[0];
        layers[0] = layers[1], layers[1] = layers[2], layers[2] = oldest;
        if (sl_get_monotonic_seconds() > property->deadline)
            return false;
    }
    for (uint32_t cut = property->first_cut; cut <= property->last_cut; cut += property->cut_step)
        for (uint32_t lower_wire = sl_get_previous_cut(property, cut); lower_wire < cut;
             lower_wire++)
            if (memchr(layers[1].less_equal + (size_t)lower_wire * wire_count + cut, 0,
                       sl_get_next_cut(property, cut) - cut))
                return false;
    return true;
}

double sl_estimate_partial_order_seconds(const sl_property *property) {
    return 5e-9 * property->wire_count * property->wire_count * (double)property->layer_count;
}

sortlab_status sl_prove_by_partial_order(const sl_property *property, sl_prover_result *result,
                                         sortlab_error *error) {
    const size_t wire_count = property->wire_count;
    SL_TRY(sl_check_memory(3 * (double)(wire_count * wire_count), "the partial-order proof", "",
                           error));
    uint32_t *partners = calloc(3 * wire_count, sizeof *partners);
    uint8_t *buffer = calloc(3 * wire_count + 2, wire_count);
    const sortlab_status status = partners && buffer ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
    if (status == SORTLAB_OK) {
        layer_window window = {property->wire_count, .wire_values = buffer,
                               .implied_ones = buffer + wire_count};
        for (size_t i = 0; i < 3; i++)
            window.layers[i] = (layer_state){partners + i * wire_count,
                                             buffer + (2 + i * wire_count) * wire_count};
        if (prove_property(&window, property))
            result->verdict = SORTLAB_PROVED;
    }
    free(partners);
    free(buffer);
    return status;
}
