/* A network that operates on 0-1 inputs stored one per 64-bit word, with wire i in bit i. */
#pragma once

#include "support/linkage.h"

#include <stdbool.h>
#include <stdint.h>

enum { SL_MAX_WORD_WIRES = 64 };

/* The comparators of one layer that span the same distance. */
typedef struct sl_word_group {
    uint64_t lower_wire_mask;
    uint64_t descending_mask; /* The lower wires that receive the larger value. */
    uint32_t distance;
} sl_word_group;

typedef struct sl_word_network {
    uint32_t wire_count, prefix_depth, until_depth, repeat_depth;
    uint32_t *layer_starts; /* depth + 1 offsets into `groups`. */
    sl_word_group *groups;
} sl_word_network;

/* Applies each group to `count` states as a conditional delta swap. The inner loop vectorizes if
 * `count` is a compile-time constant. */
SL_INLINE void sl_apply_groups(const sl_word_group *group, const sl_word_group *end,
                               uint64_t *__restrict states, unsigned count) {
    for (; group < end; group++) {
        const sl_word_group current_group = *group;
        for (unsigned i = 0; i < count; i++) {
            const uint64_t state = states[i];
            const uint64_t exchange_mask = (state ^ (state >> current_group.distance)) &
                                           (state ^ current_group.descending_mask) &
                                           current_group.lower_wire_mask;
            states[i] = state ^ exchange_mask ^ (exchange_mask << current_group.distance);
        }
    }
}

SL_INLINE void sl_apply_word_layer(const sl_word_network *network, uint32_t layer, uint64_t *states,
                                   unsigned count) {
    sl_apply_groups(network->groups + network->layer_starts[layer],
                    network->groups + network->layer_starts[layer + 1], states, count);
}

SL_INLINE uint64_t sl_get_wire_mask(uint32_t wire_count) {
    return wire_count < SL_MAX_WORD_WIRES ? (UINT64_C(1) << wire_count) - 1 : UINT64_MAX;
}

/* Returns the mask of wires that hold 0 directly after a 1. It is 0 for a sorted state. */
SL_INLINE uint64_t sl_find_descents(uint64_t state, uint32_t wire_count) {
    return (state << 1) & ~state & sl_get_wire_mask(wire_count);
}
