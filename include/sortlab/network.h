/**
 * @file
 * The representation of a comparator network or an iterative compare-exchange scheme.
 *
 * A layer is a set of comparators on disjoint wires, and executes in one step. The layers form
 * three parts, any of which may be empty, and which execute in this order:
 *
 *     prefix   once;
 *     until    cyclically, up to and including the first step that exchanges nothing;
 *     repeat   cyclically, without end.
 *
 * A network with only a prefix is called fixed. Threads may share a network while none modifies it.
 */
#ifndef SORTLAB_NETWORK_H
#define SORTLAB_NETWORK_H

#include "sortlab/status.h"

#include <stddef.h>
#include <stdint.h>

/** The maximum wire, layer and comparator counts of a network. */
enum {
    SORTLAB_MOST_WIRES = 65536,
    SORTLAB_MOST_LAYERS = 1 << 20,
    SORTLAB_MOST_COMPARATORS = 1 << 25
};

/**
 * A compare-exchange: wire `min` receives the smaller value, and wire `max` the larger. It is
 * descending if min > max. Descending comparators are allowed only in the prefix, because in a
 * cyclic part no array could remain sorted.
 */
typedef struct sortlab_comparator {
    uint32_t min, max;
} sortlab_comparator;

/** Comparators on disjoint wires. */
typedef struct sortlab_layer {
    sortlab_comparator *comparators;
    size_t size; /**< The number of comparators; may be 0. */
} sortlab_layer;

/** The three parts of a network, in execution order. */
typedef enum sortlab_part { SORTLAB_PREFIX, SORTLAB_UNTIL, SORTLAB_REPEAT } sortlab_part;

/**
 * A network. To build one, initialize it with {.wires = n} and append layers. All fields may be
 * read; only `wires` and `largest_first` may be assigned.
 */
typedef struct sortlab_network {
    uint32_t wires; /**< The number of wires. */
    /** Sorts in descending order. Statistics over all inputs are unaffected. */
    bool largest_first;
    sortlab_layer *layers; /**< The prefix, then the until part, then the repeat part. */
    size_t depth;          /**< The total number of layers. */
    size_t prefix_depth, until_depth, repeat_depth; /**< The number of layers in each part. */
    size_t size;                                    /**< The total number of comparators. */
    /** One past the index of the last layer with a descending comparator; 0 if there is none. */
    size_t unsorting_depth;
} sortlab_network;

/**
 * Appends a copy of a layer. On failure, the network is unchanged.
 *
 * @param network The network to extend.
 * @param part The part that receives the layer. Parts must be added in execution order.
 * @param comparators Comparators on disjoint wires.
 * @param comparator_count The length of `comparators`; may be 0.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if network->wires is 0, a wire is out of range or used twice,
 *     `part` is out of order, or a descending comparator is outside the prefix; SORTLAB_TOO_LARGE
 *     if the wire, layer or comparator limit is exceeded; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_network_add_layer(sortlab_network *network, sortlab_part part,
                                                     const sortlab_comparator *comparators,
                                                     size_t comparator_count, sortlab_error *error);

/**
 * Appends a sequence of comparators to the prefix, scheduling each in the earliest possible new
 * layer.
 *
 * @param network The network to extend. An invalid comparator leaves it unchanged; after
 *     SORTLAB_TOO_LARGE or SORTLAB_NO_MEMORY, some layers may have been appended.
 * @param comparators The comparators, in execution order.
 * @param comparator_count The length of `comparators`.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if network->wires is 0, a comparator is invalid, or the
 *     network has a cyclic part; SORTLAB_TOO_LARGE if the wire, layer or comparator limit is
 *     exceeded; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_network_add_comparators(sortlab_network *network,
                                                           const sortlab_comparator *comparators,
                                                           size_t comparator_count,
                                                           sortlab_error *error);

/**
 * Makes a deep copy of a network.
 *
 * @param copy Output. Release it with sortlab_network_free; on failure it is {0}.
 * @param network The network to copy.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK or SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_network_copy(sortlab_network *copy,
                                                const sortlab_network *network,
                                                sortlab_error *error);

/**
 * Computes the length of the critical path. It cannot fail.
 *
 * @param network The network.
 * @return The depth that results from scheduling each comparator as early as possible.
 */
SORTLAB_API size_t sortlab_network_least_depth(const sortlab_network *network);

/**
 * Releases the layers of a network, and resets it to {0}.
 *
 * @param network The network, which may already be {0}.
 */
SORTLAB_API void sortlab_network_free(sortlab_network *network);

/**
 * Tests whether a network is fixed, as files, drawings and proofs require. sortlab_unroll converts
 * a repeating scheme to a fixed network.
 *
 * @param network The network.
 * @return true if it has only a prefix.
 */
static inline bool sortlab_network_is_fixed(const sortlab_network *network) {
    return network->prefix_depth == network->depth;
}

/**
 * Advances the execution of a network, which starts at layer 0.
 *
 * @param network The network.
 * @param layer The index of the layer that has just executed.
 * @param exchanged Whether that layer exchanged any values.
 * @return The index of the next layer, or network->depth if execution has ended.
 */
static inline size_t sortlab_network_next(const sortlab_network *network, size_t layer,
                                          bool exchanged) {
    const size_t repeat_start = network->prefix_depth + network->until_depth;
    if (layer < network->prefix_depth)
        return layer + 1;
    if (layer < repeat_start && !exchanged)
        return repeat_start;
    if (layer < repeat_start)
        return layer + 1 < repeat_start ? layer + 1 : network->prefix_depth;
    return layer + 1 < network->depth ? layer + 1 : repeat_start;
}

/** The step count of an input that the network never sorts. */
#define SORTLAB_NEVER UINT32_MAX

/** A callback for tracing sortlab_network_steps. */
typedef struct sortlab_observer {
    /** Receives the index of the layer that has just executed, and the resulting array. */
    void (*after_step)(void *context, size_t layer, const int64_t *values);
    void *context; /**< Passed to `after_step`. */
} sortlab_observer;

/**
 * Runs a network on one array until the array can no longer change. This is the scalar reference
 * implementation. It never exchanges equal values, and does not allocate.
 *
 * @param network The network.
 * @param values network->wires values, modified in place.
 * @param observer Invoked after each step; may be NULL.
 * @return The minimum number of steps after which the array is sorted and remains sorted, or
 *     SORTLAB_NEVER.
 */
SORTLAB_API uint32_t sortlab_network_steps(const sortlab_network *network, int64_t *values,
                                           const sortlab_observer *observer);

#endif
