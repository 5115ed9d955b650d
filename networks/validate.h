/* Precondition checks on networks, shared by the builders, writers, proofs and row sorts. */
#pragma once

#include "sortlab/network.h"
#include "support/error.h"

#include <inttypes.h>

static inline sortlab_status sl_validate_wire_count(uint64_t wire_count, sortlab_error *error) {
    if (wire_count == 0)
        return SL_FAIL(error, SORTLAB_INVALID, "the wire count is 0; expected at least 1");
    if (wire_count > SORTLAB_MOST_WIRES)
        return SL_FAIL(error, SORTLAB_TOO_LARGE, "a network can have at most %d wires",
                       SORTLAB_MOST_WIRES);
    return SORTLAB_OK;
}

static inline sortlab_status sl_validate_depth_and_size(uint64_t depth, uint64_t comparator_count,
                                                        sortlab_error *error) {
    if (depth > SORTLAB_MOST_LAYERS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "the depth reaches %" PRIu64 "; expected at most %d layers", depth,
                       SORTLAB_MOST_LAYERS);
    if (comparator_count > SORTLAB_MOST_COMPARATORS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "the size reaches %" PRIu64 "; expected at most %d comparators",
                       comparator_count, SORTLAB_MOST_COMPARATORS);
    return SORTLAB_OK;
}

/* Rejects a network with an until part, whose sequence of layers depends on the input. */
static inline sortlab_status sl_validate_oblivious(const sortlab_network *network,
                                                   sortlab_error *error) {
    if (network->until_depth)
        return SL_FAIL(
            error, SORTLAB_INVALID,
            "until(...) makes the layers depend on the input, so there is no fixed network; use "
            "hybrid:D, such as hybrid:2, or take(D,...) in place of until(...)");
    return sl_validate_wire_count(network->wires, error);
}

/* Rejects a network with an until part or a repeat part. */
static inline sortlab_status sl_validate_fixed(const sortlab_network *network,
                                               sortlab_error *error) {
    SL_TRY(sl_validate_oblivious(network, error));
    if (network->repeat_depth)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "network->repeat_depth is %zu; expected 0, so call sortlab_unroll first",
                       network->repeat_depth);
    return SORTLAB_OK;
}
