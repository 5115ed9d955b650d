/**
 * @file
 * Applies a network to many short rows, or to one long array, on the current CUDA device.
 *
 * The results are bit-identical to those of rows.h. All arrays are in device memory. Each `stream`
 * is a cudaStream_t, where NULL is the default stream. In a build without CUDA, every function that
 * returns a status returns SORTLAB_NO_GPU.
 */
#ifndef SORTLAB_ROWS_GPU_H
#define SORTLAB_ROWS_GPU_H

#include "sortlab/rows.h"

struct CUstream_st;

/** The maximum row length of a GPU plan, and the maximum count of sortlab_gpu_bitonic. */
enum { SORTLAB_MOST_GPU_ROW_WIRES = 4096, SORTLAB_MOST_BITONIC_VALUES = 1 << 30 };

/** A network prepared for execution on one CUDA device. Opaque. */
typedef struct sortlab_gpu_rows_plan sortlab_gpu_rows_plan;

/**
 * Creates a plan for the current device.
 *
 * It compiles a kernel that holds each row in registers, which takes from 0.1 s to a few seconds.
 * It falls back to a slower kernel that interprets the comparator list if the network has more than
 * 1024 wires or is very irregular, or if NVRTC is missing or fails.
 *
 * @param plan Output. Release it with sortlab_gpu_rows_plan_free; on failure it is NULL.
 * @param network The network. The plan does not refer to it after the call.
 * @param spec The data types.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if `spec` is invalid or network->wires is 0;
 *     SORTLAB_TOO_LARGE if network->wires exceeds SORTLAB_MOST_GPU_ROW_WIRES; SORTLAB_NO_GPU,
 *     SORTLAB_NO_MEMORY or SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_gpu_rows_plan_create(sortlab_gpu_rows_plan **plan,
                                                        const sortlab_network *network,
                                                        sortlab_rows_spec spec,
                                                        sortlab_error *error);

/**
 * Enqueues kernels that apply a plan's network to each row. It neither allocates nor synchronizes,
 * and can be captured in a CUDA graph.
 *
 * @param plan The plan. It may run concurrently on several streams and from several threads.
 * @param rows The device buffers, which must match the plan's spec.
 * @param stream The stream to enqueue on.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID as for sortlab_rows_run; SORTLAB_TOO_LARGE for more than 2^56
 *     values or more rows than one kernel launch can cover; SORTLAB_NO_GPU, SORTLAB_NO_MEMORY or
 *     SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_gpu_rows_run(const sortlab_gpu_rows_plan *plan,
                                                const sortlab_rows *rows,
                                                struct CUstream_st *stream, sortlab_error *error);

/**
 * Releases a plan. All work enqueued with it must have completed.
 *
 * @param plan The plan, or NULL.
 */
SORTLAB_API void sortlab_gpu_rows_plan_free(sortlab_gpu_rows_plan *plan);

/**
 * Applies a network to one array, using the whole GPU. It stops shortly after the array stops
 * changing. It allocates, and synchronizes `stream`.
 *
 * @param network The network.
 * @param type The type of the values.
 * @param values network->wires values, modified in place.
 * @param step_count Output, in host memory: the step count, or SORTLAB_NEVER.
 * @param stream The stream to run on.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an invalid `type`, a network without wires, or a NULL or
 *     misaligned pointer; SORTLAB_TOO_LARGE if network->wires exceeds SORTLAB_MOST_WIRES or wires *
 *     depth exceeds 2^27; SORTLAB_NO_GPU, SORTLAB_NO_MEMORY or SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_gpu_array_run(const sortlab_network *network,
                                                 sortlab_value_type type, void *values,
                                                 uint32_t *step_count, struct CUstream_st *stream,
                                                 sortlab_error *error);

/** The parameters of sortlab_gpu_bitonic. */
typedef struct sortlab_bitonic_spec {
    uint64_t count; /**< Up to SORTLAB_MOST_BITONIC_VALUES; need not be a power of two. */
    sortlab_value_type type;
    bool largest_first; /**< Sorts in descending order. */
} sortlab_bitonic_spec;

/**
 * Enqueues a sort by the network `bitonic` (Batcher's bitonic sort). It needs no scratch, and does
 * not synchronize.
 *
 * @param spec The count, type and order of the values.
 * @param in The input values.
 * @param out Output: the sorted values. May equal `in`.
 * @param stream The stream to enqueue on.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an invalid spec.type, or a NULL, misaligned or partially
 *     overlapping buffer; SORTLAB_TOO_LARGE if spec.count exceeds SORTLAB_MOST_BITONIC_VALUES;
 *     SORTLAB_NO_GPU, SORTLAB_NO_MEMORY or SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_gpu_bitonic(sortlab_bitonic_spec spec, const void *in, void *out,
                                               struct CUstream_st *stream, sortlab_error *error);

#endif
