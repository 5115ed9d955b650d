/**
 * @file
 * Applies a network to every row of a matrix, on the CPU.
 *
 * Each output row equals the result of sortlab_network_steps, whether or not the network sorts.
 * Equal values are never exchanged, so the payloads are also identical on every CPU and on the GPU.
 */
#ifndef SORTLAB_ROWS_H
#define SORTLAB_ROWS_H

#include "sortlab/network.h"
#include "sortlab/values.h"

/** The data types of a plan. The zero value means int32 values, without payloads or step counts. */
typedef struct sortlab_rows_spec {
    sortlab_value_type type;
    size_t payload_size; /**< The bytes that move with each value: 0, 1, 2, 4 or 8. */
    bool counts_steps;   /**< Also computes the step count of each row. */
} sortlab_rows_spec;

/**
 * The buffers of one run. Matrices are contiguous and row-major, with one element per wire in each
 * row, aligned to the element size. An output may equal its input; no other overlap is allowed.
 */
typedef struct sortlab_rows {
    uint64_t count; /**< The number of rows. */
    const void *in; /**< The input values. */
    void *out;      /**< The output values. */
    /**
     * The input payloads; must be NULL if `payload_size` is 0. Otherwise NULL selects an argsort:
     * the payload of each value is its index in the row, as an unsigned integer.
     */
    const void *payload_in;
    void *payload_out; /**< The output payloads. NULL if and only if `payload_size` is 0. */
    /** Output: each row's step count, or SORTLAB_NEVER. Set if and only if `counts_steps` is. */
    uint32_t *steps;
} sortlab_rows;

/** A network prepared for execution on the CPU. Opaque. */
typedef struct sortlab_rows_plan sortlab_rows_plan;

/**
 * Creates a plan, and may compile the network to machine code.
 *
 * @param plan Output. Release it with sortlab_rows_plan_free; on failure it is NULL.
 * @param network The network; the plan keeps a copy.
 * @param spec The data types.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if `spec` is invalid or network->wires is 0;
 *     SORTLAB_TOO_LARGE if network->wires exceeds SORTLAB_MOST_WIRES; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_rows_plan_create(sortlab_rows_plan **plan,
                                                    const sortlab_network *network,
                                                    sortlab_rows_spec spec, sortlab_error *error);

/**
 * Applies a plan's network to each row, using OpenMP threads. It allocates 320 bytes per wire per
 * thread. On failure, nothing is written.
 *
 * @param plan The plan. Several threads may run it concurrently.
 * @param rows The buffers, which must match the plan's spec.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for a missing, unexpected, misaligned or overlapping buffer,
 *     or a 1-byte argsort of more than 256 wires; SORTLAB_TOO_LARGE for more than 2^56 values;
 *     SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_rows_run(const sortlab_rows_plan *plan, const sortlab_rows *rows,
                                            sortlab_error *error);

/**
 * Releases a plan.
 *
 * @param plan The plan, or NULL.
 */
SORTLAB_API void sortlab_rows_plan_free(sortlab_rows_plan *plan);

#endif
