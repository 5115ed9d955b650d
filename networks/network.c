/* Construction, copying and greedy (as soon as possible) layering of a sortlab_network. */
#include "sortlab/network.h"

#include "networks/append.h"
#include "networks/validate.h"
#include "support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static sortlab_status validate_comparator(sortlab_comparator comparator, uint32_t wire_count,
                                          sortlab_error *error) {
    if (comparator.min >= wire_count || comparator.max >= wire_count)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "comparator (%u,%u) is out of range for %u wires; expected indices 0 to %u",
                       comparator.min, comparator.max, wire_count, wire_count - 1);
    if (comparator.min == comparator.max)
        return SL_FAIL(error, SORTLAB_INVALID, "comparator (%u,%u) compares a wire with itself",
                       comparator.min, comparator.max);
    return SORTLAB_OK;
}

static sortlab_status validate_layer(uint32_t wire_count, sortlab_part part,
                                     const sortlab_comparator *comparators, size_t comparator_count,
                                     sortlab_error *error) {
    uint8_t used_wires[SORTLAB_MOST_WIRES / 8];
    memset(used_wires, 0, sl_divide_up(wire_count, 8));
    for (size_t i = 0; i < comparator_count; i++) {
        const sortlab_comparator comparator = comparators[i];
        SL_TRY(validate_comparator(comparator, wire_count, error));
        if (comparator.min > comparator.max && part != SORTLAB_PREFIX)
            return SL_FAIL(error, SORTLAB_INVALID,
                           "the descending comparator (%u,%u) cannot repeat: it would unsort the "
                           "array again in every cycle",
                           comparator.min, comparator.max);
        for (int endpoint = 0; endpoint < 2; endpoint++) {
            const uint32_t wire = endpoint ? comparator.max : comparator.min;
            if (used_wires[wire / 8] >> wire % 8 & 1)
                return SL_FAIL(error, SORTLAB_INVALID, "a layer uses wire %u twice", wire);
            used_wires[wire / 8] |= (uint8_t)(1 << wire % 8);
        }
    }
    return SORTLAB_OK;
}

static sortlab_status validate_part_order(const sortlab_network *network, sortlab_part part,
                                          sortlab_error *error) {
    if (part != SORTLAB_REPEAT && network->repeat_depth)
        return SL_FAIL(error, SORTLAB_INVALID, "no layer can follow repeat(...), which never ends");
    if (part == SORTLAB_PREFIX && network->until_depth)
        return SL_FAIL(error, SORTLAB_INVALID, "only repeat(...) can follow until(...)");
    return SORTLAB_OK;
}

/* The capacity of network->layers is implicit: it doubles when depth reaches a power of two. */
static bool reserve_layer(sortlab_network *network) {
    if (network->depth & (network->depth - 1))
        return true;
    sortlab_layer *layers =
        reallocarray(network->layers, sl_max(2 * network->depth, 1), sizeof *layers);
    if (layers)
        network->layers = layers;
    return layers != NULL;
}

sortlab_status sortlab_network_add_layer(sortlab_network *network, sortlab_part part,
                                         const sortlab_comparator *comparators,
                                         size_t comparator_count, sortlab_error *error) {
    SL_TRY(sl_validate_wire_count(network->wires, error));
    SL_TRY(sl_validate_depth_and_size(network->depth + 1, network->size + comparator_count, error));
    SL_TRY(validate_part_order(network, part, error));
    SL_TRY(validate_layer(network->wires, part, comparators, comparator_count, error));
    sortlab_comparator *copy = malloc(sl_max(comparator_count, 1) * sizeof *copy);
    if (!copy || !reserve_layer(network)) {
        free(copy);
        return SL_OUT_OF_MEMORY(error);
    }
    network->layers[network->depth++] = (sortlab_layer){copy, comparator_count};
    for (size_t i = 0; i < comparator_count; i++) {
        copy[i] = comparators[i];
        if (copy[i].min > copy[i].max)
            network->unsorting_depth = network->depth;
    }
    network->size += comparator_count;
    network->prefix_depth += part == SORTLAB_PREFIX;
    network->until_depth += part == SORTLAB_UNTIL;
    network->repeat_depth += part == SORTLAB_REPEAT;
    return SORTLAB_OK;
}

sortlab_status sl_append_network(sortlab_network *network, const sortlab_network *source,
                                 sortlab_error *error) {
    for (size_t i = 0; i < source->depth; i++) {
        const sortlab_part part = i < source->prefix_depth                   ? SORTLAB_PREFIX
                                  : i < source->depth - source->repeat_depth ? SORTLAB_UNTIL
                                                                             : SORTLAB_REPEAT;
        SL_TRY(sortlab_network_add_layer(network, part, source->layers[i].comparators,
                                         source->layers[i].size, error));
    }
    return SORTLAB_OK;
}

sortlab_status sortlab_network_copy(sortlab_network *copy, const sortlab_network *network,
                                    sortlab_error *error) {
    *copy = (sortlab_network){.wires = network->wires, .largest_first = network->largest_first};
    const sortlab_status status = sl_append_network(copy, network, error);
    if (status != SORTLAB_OK)
        sortlab_network_free(copy);
    return status;
}

/* Returns the first layer in which both wires are free, and advances their next_free_layer. */
static uint32_t assign_earliest_layer(uint32_t *next_free_layer, sortlab_comparator comparator) {
    const uint32_t layer =
        (uint32_t)sl_max(next_free_layer[comparator.min], next_free_layer[comparator.max]);
    next_free_layer[comparator.min] = next_free_layer[comparator.max] = layer + 1;
    return layer;
}

static size_t compute_min_depth(const sortlab_network *network, uint32_t *next_free_layer) {
    memset(next_free_layer, 0,
           sl_min(network->wires, SORTLAB_MOST_WIRES) * sizeof *next_free_layer);
    size_t depth = 0;
    for (size_t layer = 0; layer < network->depth; layer++)
        for (size_t i = 0; i < network->layers[layer].size; i++)
            depth = sl_max(
                depth,
                assign_earliest_layer(next_free_layer, network->layers[layer].comparators[i]) + 1);
    return depth;
}

/* This function cannot fail and may run on a small stack, so networks with more than
 * MAX_WIRES_ON_STACK wires share a static array under a lock. */
size_t sortlab_network_least_depth(const sortlab_network *network) {
    enum { MAX_WIRES_ON_STACK = 1024 };
    static uint32_t shared_next_free_layer[SORTLAB_MOST_WIRES];
    uint32_t next_free_layer[MAX_WIRES_ON_STACK];
    if (network->wires <= MAX_WIRES_ON_STACK)
        return compute_min_depth(network, next_free_layer);
    size_t depth = 0;
#pragma omp critical(sl_shared_next_free_layer)
    depth = compute_min_depth(network, shared_next_free_layer);
    return depth;
}

/* Stable counting sort by earliest layer. `layer_ends` must hold comparator_count + 1 zeros, and
 * receives the end offset of each layer in `grouped_comparators`. */
static void group_by_layer(uint32_t wire_count, const sortlab_comparator *comparators,
                           size_t comparator_count, uint32_t *next_free_layer, uint32_t *layer_ends,
                           sortlab_comparator *grouped_comparators) {
    for (size_t i = 0; i < comparator_count; i++)
        layer_ends[assign_earliest_layer(next_free_layer, comparators[i]) + 1]++;
    for (size_t layer = 0; layer_ends[layer] < comparator_count; layer++)
        layer_ends[layer + 1] += layer_ends[layer];
    memset(next_free_layer, 0, wire_count * sizeof *next_free_layer);
    for (size_t i = 0; i < comparator_count; i++)
        grouped_comparators[layer_ends[assign_earliest_layer(next_free_layer, comparators[i])]++] =
            comparators[i];
}

/* Puts a layer in canonical order, by lower wire index, which is unique within a layer.
 * `comparators_by_wire` is scratch for wire_count entries. */
static void sort_layer_by_wire(uint32_t wire_count, sortlab_comparator *layer,
                               size_t comparator_count, sortlab_comparator *comparators_by_wire) {
    uint64_t used_wires[SORTLAB_MOST_WIRES / 64];
    const size_t word_count = sl_divide_up(wire_count, 64);
    memset(used_wires, 0, word_count * sizeof *used_wires);
    for (size_t i = 0; i < comparator_count; i++) {
        const size_t wire = sl_min(layer[i].min, layer[i].max);
        comparators_by_wire[wire] = layer[i];
        used_wires[wire / 64] |= UINT64_C(1) << wire % 64;
    }
    for (size_t word = 0; word < word_count; word++)
        for (uint64_t bits = used_wires[word]; bits; bits &= bits - 1)
            *layer++ = comparators_by_wire[64 * word + (size_t)__builtin_ctzll(bits)];
}

sortlab_status sortlab_network_add_comparators(sortlab_network *network,
                                               const sortlab_comparator *comparators,
                                               size_t comparator_count, sortlab_error *error) {
    SL_TRY(sl_validate_wire_count(network->wires, error));
    SL_TRY(sl_validate_depth_and_size(network->depth, network->size + comparator_count, error));
    for (size_t i = 0; i < comparator_count; i++)
        SL_TRY(validate_comparator(comparators[i], network->wires, error));
    uint32_t *next_free_layer = calloc(network->wires, sizeof *next_free_layer);
    uint32_t *layer_ends = calloc(comparator_count + 1, sizeof *layer_ends);
    sortlab_comparator *comparators_by_wire = calloc(network->wires, sizeof *comparators_by_wire);
    sortlab_comparator *grouped_comparators =
        calloc(comparator_count + 1, sizeof *grouped_comparators);
    sortlab_status status =
        next_free_layer && layer_ends && comparators_by_wire && grouped_comparators
            ? SORTLAB_OK
            : SL_OUT_OF_MEMORY(error);
    if (status == SORTLAB_OK)
        group_by_layer(network->wires, comparators, comparator_count, next_free_layer, layer_ends,
                       grouped_comparators);
    for (size_t layer = 0, layer_begin = 0; layer_begin < comparator_count && status == SORTLAB_OK;
         layer_begin = layer_ends[layer++]) {
        const size_t layer_size = layer_ends[layer] - layer_begin;
        sort_layer_by_wire(network->wires, grouped_comparators + layer_begin, layer_size,
                           comparators_by_wire);
        status = sortlab_network_add_layer(network, SORTLAB_PREFIX,
                                           grouped_comparators + layer_begin, layer_size, error);
    }
    free(next_free_layer);
    free(layer_ends);
    free(comparators_by_wire);
    free(grouped_comparators);
    return status;
}

void sortlab_network_free(sortlab_network *network) {
    for (size_t i = 0; i < network->depth; i++)
        free(network->layers[i].comparators);
    free(network->layers);
    *network = (sortlab_network){0};
}
