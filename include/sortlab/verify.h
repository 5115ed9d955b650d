/**
 * @file
 * Proves that a network sorts or selects, using the 0-1 principle.
 *
 * The functions may use OpenMP threads, and may be called from several threads at once. If the SAT
 * solver CaDiCaL runs out of memory, the call returns SORTLAB_NO_MEMORY and the solver's memory is
 * leaked.
 */
#ifndef SORTLAB_VERIFY_H
#define SORTLAB_VERIFY_H

#include "sortlab/network.h"

/** The property to prove. */
typedef enum sortlab_goal {
    SORTLAB_SORTS, /**< Every input is sorted. */
    /** The median ends on the middle wire; for an even wire count, the middle two in any order. */
    SORTLAB_SELECTS_MEDIAN,
    /** The `top` largest values end, in any order, on the wires that a sort would put them on. */
    SORTLAB_SELECTS_TOP
} sortlab_goal;

/** A proof method. */
typedef enum sortlab_method {
    SORTLAB_ANY_METHOD, /**< Selects among the other methods by estimated cost. */
    /** A network of adjacent comparators sorts every input if it sorts the reversed input. */
    SORTLAB_ADJACENT,
    SORTLAB_SAMPLES, /**< Tests a few thousand inputs; can only refute. */
    SORTLAB_SETS,    /**< Computes the reachable output sets of groups of wires. */
    SORTLAB_ORDERS,  /**< Propagates order relations between pairs of wires; can only prove. */
    SORTLAB_SAT      /**< Runs CaDiCaL on the direct encoding of the network. */
} sortlab_method;

/** The parameters of a proof. The zero value proves sorting by any method, with no timeout. */
typedef struct sortlab_verify_options {
    sortlab_goal goal;
    uint32_t top;          /**< For SORTLAB_SELECTS_TOP: the number of values, from 1 to `wires`. */
    double seconds;        /**< The timeout, or 0 for none. */
    sortlab_method method; /**< A single method may give SORTLAB_UNDECIDED. */
} sortlab_verify_options;

/** Whether a property holds. */
typedef enum sortlab_verdict { SORTLAB_UNDECIDED, SORTLAB_PROVED, SORTLAB_REFUTED } sortlab_verdict;

/** The result of a proof. */
typedef struct sortlab_proof {
    sortlab_verdict verdict;
    sortlab_method method; /**< The method that reached the verdict. */
} sortlab_proof;

/**
 * Proves or refutes that a fixed network has the property options.goal.
 *
 * @param network A fixed network.
 * @param options The property, method and timeout.
 * @param proof Output. A timeout is not a failure: it gives the verdict SORTLAB_UNDECIDED.
 * @param counterexample A buffer of network->wires bytes. With SORTLAB_REFUTED, it receives a 0-1
 *     input, wire 0 first, that was run and confirmed to violate the property.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK, for any verdict; SORTLAB_INVALID if the network is not fixed or has no wires,
 *     or options.top is out of range; SORTLAB_TOO_LARGE if network->wires exceeds
 *     SORTLAB_MOST_WIRES; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_verify(const sortlab_network *network,
                                          sortlab_verify_options options, sortlab_proof *proof,
                                          uint8_t *counterexample, sortlab_error *error);

/**
 * Unrolls a repeating scheme to the minimum number of steps that sorts every input, and proves that
 * the result sorts.
 *
 * @param fixed Output: the unrolled network, or the last one tried if the verdict is not
 *     SORTLAB_PROVED. Release it with sortlab_network_free; on failure it is {0}.
 * @param scheme A network with a repeat part and no until part, whose length depends on the data.
 * @param options The method and timeout. options.goal must be SORTLAB_SORTS.
 * @param proof Output: SORTLAB_PROVED; SORTLAB_REFUTED if some input is never sorted; or
 *     SORTLAB_UNDECIDED, as after a timeout.
 * @param counterexample As for sortlab_verify.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK, for any verdict; SORTLAB_INVALID if `scheme` or options.goal is not as
 *     required; SORTLAB_TOO_LARGE if `fixed` would exceed a limit of network.h; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_unroll(sortlab_network *fixed, const sortlab_network *scheme,
                                          sortlab_verify_options options, sortlab_proof *proof,
                                          uint8_t *counterexample, sortlab_error *error);

/**
 * Finds the redundant comparators: those that exchange for no input.
 *
 * @param network A fixed network.
 * @param seconds The timeout, or 0 for none.
 * @param verdicts Output: network->size verdicts, in layer order. SORTLAB_PROVED marks a redundant
 *     comparator, SORTLAB_REFUTED one that can exchange, and SORTLAB_UNDECIDED a timeout.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if the network is not fixed or has no wires;
 *     SORTLAB_TOO_LARGE if network->wires exceeds SORTLAB_MOST_WIRES; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_find_idle(const sortlab_network *network, double seconds,
                                             sortlab_verdict *verdicts, sortlab_error *error);

/** The minimum known comparator count and depth. No single network need attain both. */
typedef struct sortlab_record {
    uint32_t size, depth;
} sortlab_record;

/**
 * Looks up the best known sorting networks in Bert Dobbelaere's list of 2025-11-07.
 *
 * @param wire_count The number of wires.
 * @return Their size and depth, or {0} if `wire_count` exceeds 32.
 */
SORTLAB_API sortlab_record sortlab_best_known(uint32_t wire_count);

#endif
