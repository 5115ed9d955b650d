/* Groups of wires with their reachable 0-1 states, and the Cartesian product of two groups. */
#pragma once

#include "networks/proof/property.h"

typedef struct sl_wire_group {
    uint32_t *wire_indices;
    uint32_t wire_count;
    size_t state_count;
    /* Distinct, in ascending order of popcount. Each has sl_count_state_words(wire_count) words,
     * and its bit i is the value of wire wire_indices[i]. */
    uint64_t *states;
    /* State s results from state source_pairs[s] / inner->state_count of `outer` and state
     * source_pairs[s] % inner->state_count of `inner`. A single-wire group has NULL for all three,
     * and the states 0 and 1. */
    const struct sl_wire_group *inner, *outer;
    uint32_t *source_pairs;
} sl_wire_group;

static inline size_t sl_count_state_words(uint32_t wire_count) {
    return (wire_count + 63) / 64;
}

/* All pairs of states of two groups, followed by comparators on their wires. */
typedef struct sl_group_product {
    const sl_property *property;
    const sl_wire_group *inner, *outer; /* Evaluation is faster if `inner` has more states. */
    const sortlab_comparator *comparators;
    size_t comparator_count;
} sl_group_product;

/* Initializes `group` with the distinct outputs of `product`, which must have fewer than 2^31
 * pairs. If the state limit is exceeded or the deadline expires, group->state_count is 0. Free
 * `group` after a failure too. */
sortlab_status sl_product_collect_states(sl_group_product product, sl_wire_group *group,
                                         sortlab_error *error);

/* Checks the property on each output of a product that covers all wires, without storing the
 * outputs. Leaves `result` unchanged if the deadline expires first. */
sortlab_status sl_product_check_property(sl_group_product product, sl_prover_result *result,
                                         sortlab_error *error);

void sl_wire_group_free(sl_wire_group *group);
