/**
 * @file
 * The exact distribution of the inversion count over all inputs. An inversion is a pair of wires i
 * < j with value[i] > value[j]. For the inversions that remain after each step of a network, see
 * steps.h.
 */
#ifndef SORTLAB_INVERSIONS_H
#define SORTLAB_INVERSIONS_H

#include "sortlab/steps.h"

/** The result of sortlab_inversions_count. */
typedef struct sortlab_inversions {
    mpz_t inputs;          /**< The number of inputs. */
    mpz_t *histogram;      /**< histogram[k] is the number of inputs with k inversions. */
    size_t max_inversions; /**< The last index of `histogram`. */
    mpq_t mean, variance;  /**< Of the inversion count. */
} sortlab_inversions;

/**
 * Computes the histogram of inversion counts over all inputs, using all OpenMP threads.
 *
 * @param wire_count The length of an input; at least 1.
 * @param alphabet_size The number of possible values per wire, up to SORTLAB_MOST_LETTERS; or
 *     SORTLAB_PERMUTATIONS.
 * @param progress The progress callback, or {0}.
 * @param result Output. After success, release it with sortlab_inversions_free.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if `wire_count` or `alphabet_size` is out of range;
 *     SORTLAB_TOO_LARGE if the estimated time exceeds one hour or the job does not fit in memory;
 *     SORTLAB_NO_MEMORY; SORTLAB_CANCELLED.
 */
SORTLAB_API sortlab_status sortlab_inversions_count(uint32_t wire_count, uint64_t alphabet_size,
                                                    sortlab_progress progress,
                                                    sortlab_inversions *result,
                                                    sortlab_error *error);

/**
 * Releases a result.
 *
 * @param result The result of a successful sortlab_inversions_count, not yet released.
 */
SORTLAB_API void sortlab_inversions_free(sortlab_inversions *result);

#endif
