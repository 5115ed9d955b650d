/* Selects the algorithm of a GPU sort, computes its scratch size, and enqueues its kernels. Only
 * sl_gpu_enqueue_sort needs a GPU. */
#pragma once

#include "counting/request.h"
#include "sortlab/counting_gpu.h"

typedef enum sl_gpu_algorithm {
    SL_GPU_RANK_SORT,     /* One kernel that compares every pair of keys. */
    SL_GPU_SINGLE_PASS,   /* A stable counting sort. */
    SL_GPU_SAMPLED_PASS,  /* An unstable counting sort with a sampled histogram. */
    SL_GPU_LSD_RADIX,     /* One counting pass over the records per digit. */
    SL_GPU_PAIR_SORT,     /* An LSD radix sort of (key, record) pairs. */
    SL_GPU_INDIRECT_SORT, /* An LSD radix sort of (key, index) pairs, then a gather. */
} sl_gpu_algorithm;

/* The algorithm that sl_gpu_enqueue_sort runs for a non-empty `request`. It depends on the
 * alignment of the buffers, but not on their contents. */
sl_gpu_algorithm sl_gpu_select_algorithm(const sl_request *request);

/* The scratch size for exactly this request. Returns SORTLAB_TOO_LARGE if no algorithm supports
 * its count. */
sortlab_status sl_gpu_compute_scratch_size(const sl_request *request, size_t *scratch_bytes,
                                           sortlab_error *error);

/* Raises `scratch_bytes` to a size that suffices for any buffers and any count up to
 * request->count. `request` must have no buffers. */
sortlab_status sl_gpu_compute_max_scratch_size(const sl_request *request, size_t *scratch_bytes,
                                               sortlab_error *error);

/* `scratch` must have the size from sl_gpu_compute_scratch_size. `bad_index` may be NULL. */
sortlab_status sl_gpu_enqueue_sort(const sl_request *request, void *scratch, uint64_t *bad_index,
                                   sortlab_stream stream, sortlab_error *error);

/* A word of `scratch` that no algorithm uses, for a caller that has no `bad_index`. */
uint64_t *sl_gpu_get_status_word(void *scratch);
