/* Builds a property: standardizes the network, lists each wire's comparators, and detects
 * reflection symmetry. */
#include "networks/proof/property.h"

#include "support/error.h"

#include <stdlib.h>

static void set_cuts(sl_property *property, sortlab_verify_options options, bool largest_first) {
    const uint32_t wire_count = property->wire_count;
    property->first_cut = property->cut_step = 1;
    property->last_cut = wire_count - 1;
    if (options.goal == SORTLAB_SELECTS_TOP) {
        property->first_cut = property->last_cut =
            largest_first ? options.top : wire_count - options.top;
    } else if (options.goal == SORTLAB_SELECTS_MEDIAN) {
        property->first_cut = (wire_count - 1) / 2;
        property->last_cut = wire_count / 2 + 1;
        property->cut_step = property->last_cut - property->first_cut;
    }
}

static void standardize_comparators(sl_property *property, const sortlab_network *network,
                                    uint32_t *wire_map) {
    for (uint32_t wire = 0; wire < property->wire_count; wire++)
        wire_map[wire] = wire;
    for (size_t layer = 0; layer < network->depth; layer++) {
        for (size_t i = 0; i < network->layers[layer].size; i++) {
            const sortlab_comparator comparator = network->layers[layer].comparators[i];
            const uint32_t min = wire_map[comparator.min], max = wire_map[comparator.max];
            if (min > max)
                wire_map[comparator.min] = max, wire_map[comparator.max] = min;
            property->comparators[property->comparator_count++] =
                (sortlab_comparator){wire_map[comparator.min], wire_map[comparator.max]};
        }
        property->layer_ends[property->layer_count++] = property->comparator_count;
    }
}

static void build_partner_lists(sl_property *property, uint32_t *write_offsets) {
    for (size_t i = 0; i < property->comparator_count; i++) {
        property->partner_offsets[property->comparators[i].min + 1]++;
        property->partner_offsets[property->comparators[i].max + 1]++;
    }
    for (uint32_t wire = 0; wire < property->wire_count; wire++) {
        write_offsets[wire] = property->partner_offsets[wire];
        property->partner_offsets[wire + 1] += write_offsets[wire];
    }
    for (size_t i = 0; i < property->comparator_count; i++) {
        const sortlab_comparator comparator = property->comparators[i];
        property->partners[write_offsets[comparator.min]++] = comparator.max;
        property->partners[write_offsets[comparator.max]++] = comparator.min;
    }
}

static bool is_symmetric(const sl_property *property) {
    const uint32_t last_wire = property->wire_count - 1, *offsets = property->partner_offsets;
    for (uint32_t wire = 0; wire <= last_wire; wire++) {
        const uint32_t mirror_wire = last_wire - wire,
                       partner_count = offsets[wire + 1] - offsets[wire];
        if (offsets[mirror_wire + 1] - offsets[mirror_wire] != partner_count)
            return false;
        for (uint32_t i = 0; i < partner_count; i++)
            if (property->partners[offsets[wire] + i] !=
                last_wire - property->partners[offsets[mirror_wire] + i])
                return false;
    }
    return property->first_cut + property->last_cut == property->wire_count;
}

sortlab_status sl_property_init(sl_property *property, const sortlab_network *network,
                                sortlab_verify_options options, sortlab_error *error) {
    *property = (sl_property){
        .wire_count = network->wires,
        .comparators = calloc(network->size + 1, sizeof *property->comparators),
        .layer_ends = calloc(network->depth + 1, sizeof *property->layer_ends),
        .partner_offsets = calloc(network->wires + 1, sizeof *property->partner_offsets),
        .partners = calloc(2 * network->size + 1, sizeof *property->partners),
        .deadline = sl_compute_deadline(options.seconds),
    };
    uint32_t *scratch = calloc(network->wires, sizeof *scratch);
    if (!property->comparators || !property->layer_ends || !property->partner_offsets ||
        !property->partners || !scratch) {
        free(scratch);
        sl_property_free(property);
        return SL_OUT_OF_MEMORY(error);
    }
    set_cuts(property, options, network->largest_first);
    standardize_comparators(property, network, scratch);
    build_partner_lists(property, scratch);
    property->is_symmetric = is_symmetric(property);
    free(scratch);
    return SORTLAB_OK;
}

void sl_property_free(sl_property *property) {
    free(property->comparators);
    free(property->partner_offsets);
    free(property->partners);
    free(property->layer_ends);
    *property = (sl_property){0};
}
