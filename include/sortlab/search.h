/**
 * @file
 * Searches for the schedule that minimizes the mean or the worst-case step count.
 */
#ifndef SORTLAB_SEARCH_H
#define SORTLAB_SEARCH_H

#include "sortlab/steps.h"

/** The maximum `wires`, the maximum `prefix` + `period`, and the default `seconds`. */
enum {
    SORTLAB_MOST_SEARCH_WIRES = 28,
    SORTLAB_MOST_SEARCH_PERIOD = 64,
    SORTLAB_DEFAULT_SEARCH_SECONDS = 10
};

/** The candidate layers from which a search builds schedules. */
typedef enum sortlab_layer_set {
    SORTLAB_PAPER_LAYERS,   /**< K1, K2*, K1+ and K2+. */
    SORTLAB_REGULAR_LAYERS, /**< Every line, ring, block, cube and mirror layer of schedule.h. */
    SORTLAB_ANY_LAYERS      /**< Every set of disjoint wire pairs. */
} sortlab_layer_set;

/** The parameters of sortlab_search. */
typedef struct sortlab_search_options {
    uint32_t wires;   /**< From 2 to SORTLAB_MOST_SEARCH_WIRES. */
    uint64_t letters; /**< The alphabet size, from 2 to 2^32; or SORTLAB_PERMUTATIONS. */
    bool worst_case;  /**< Minimizes the worst-case step count, and breaks ties by the mean. */

    sortlab_layer_set layers; /**< The candidate layers. */
    /** If not NULL, the layers of this network are the candidates instead. */
    const sortlab_network *own_layers;
    /** If not 0, a comparator whose wires are further apart is removed from each candidate. */
    uint32_t longest;

    uint32_t period; /**< If not 0, the schedule repeats a cycle of this many layers. */
    uint32_t prefix; /**< The maximum number of layers before the cycle. Requires `period`. */

    /**
     * The time budget; 0 means SORTLAB_DEFAULT_SEARCH_SECONDS. The final exact step count of the
     * result is not included in either budget.
     */
    double seconds;
    /**
     * If `work` is not 0, it replaces the time budget: the search ends after that many applications
     * of a layer to a state. `seed` then determines the result, for any thread count.
     */
    uint64_t work, seed;
    /** Cancelling ends the search with the best schedule found so far. */
    sortlab_progress progress;
} sortlab_search_options;

/** The result of sortlab_search. */
typedef struct sortlab_search_result {
    sortlab_network network; /**< Sorts every input, and has no descending comparator. */
    char *schedule;          /**< `network` in the notation of sortlab_schedule_parse. */
    sortlab_steps steps;     /**< The exact step statistics of `network`. */
    /**
     * It is proved that no schedule of the candidate layers has a lower mean. With `worst_case`:
     * none has a lower worst case, or an equal worst case and a lower mean.
     */
    bool optimal;
    bool has_optimal_max_steps; /**< With `worst_case`: the worst case is proved minimal. */
    uint64_t work; /**< The work performed, in the unit of sortlab_search_options::work. */
} sortlab_search_result;

/**
 * Searches for a schedule, using all OpenMP threads and no GPU. If memory is limited, the search is
 * narrower and its result may be worse.
 *
 * @param options The problem and the budget.
 * @param result Output. After success, release it with sortlab_search_free.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK, also if cancelled after a schedule was found; SORTLAB_INVALID if an option is
 *     invalid or no sorting schedule was found; SORTLAB_TOO_LARGE if a limit is exceeded or the
 *     search does not fit in memory; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_search(const sortlab_search_options *options,
                                          sortlab_search_result *result, sortlab_error *error);

/**
 * Releases a result, including its network, schedule and step statistics.
 *
 * @param result The result of a successful sortlab_search, not yet released.
 */
SORTLAB_API void sortlab_search_free(sortlab_search_result *result);

#endif
