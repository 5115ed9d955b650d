/* The property that the provers decide, by the 0-1 principle: a standard network (min < max in
 * every comparator) partitions its output at each of a set of cuts.
 *
 * Cut k holds if no output below wire k is greater than an output on wire k or above. Sorting
 * requires every cut, median selection two, and top-k selection one. */
#pragma once

#include "sortlab/verify.h"
#include "support/clock.h"

typedef struct sl_property {
    uint32_t wire_count;
    sortlab_comparator *comparators;
    size_t comparator_count;
    size_t *layer_ends, layer_count;
    /* Adjacency lists in CSR form: wire w is compared, in order, with partners[i] for
     * partner_offsets[w] <= i < partner_offsets[w + 1]. */
    uint32_t *partner_offsets, *partners;
    /* The cuts are first_cut, first_cut + cut_step, ..., last_cut. */
    uint32_t first_cut, last_cut, cut_step;
    /* The network and the cuts are invariant under reversal of the wire order. */
    bool is_symmetric;
    double deadline; /* A time of sl_get_monotonic_seconds. */
} sl_property;

/* Standardizes `network`: each descending comparator is reversed, and its two wires are swapped in
 * all later comparators. This permutes the outputs, so the property is equivalent to the goal only
 * if `network` meets the goal on sorted inputs, which the caller must check. */
sortlab_status sl_property_init(sl_property *property, const sortlab_network *network,
                                sortlab_verify_options options, sortlab_error *error);
void sl_property_free(sl_property *property);

/* The adjacent cuts; 0 below the first cut, and wire_count above the last. */
static inline uint32_t sl_get_previous_cut(const sl_property *property, uint32_t cut) {
    return cut == property->first_cut ? 0 : cut - property->cut_step;
}
static inline uint32_t sl_get_next_cut(const sl_property *property, uint32_t cut) {
    return cut == property->last_cut ? property->wire_count : cut + property->cut_step;
}

/* A timeout of 0 means no deadline. */
static inline double sl_compute_deadline(double timeout_seconds) {
    return timeout_seconds > 0 ? sl_get_monotonic_seconds() + timeout_seconds : __builtin_inf();
}

/* With SORTLAB_REFUTED, `counterexample` holds a 0-1 input that violates a cut. The caller
 * allocates it, with wire_count elements. */
typedef struct sl_prover_result {
    sortlab_verdict verdict;
    uint8_t *counterexample;
} sl_prover_result;
