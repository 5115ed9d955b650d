/* The current GPU and its memory, for C code that also builds without CUDA. Without CUDA, every
 * function that returns a status returns SORTLAB_NO_GPU. */
#pragma once

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct sl_gpu_info {
    char name[256];
    int compute_capability; /* 90 for sm_90 */
    int multiprocessor_count;
    int runtime_version; /* 13000 for CUDA 13.0 */
    uint64_t l2_cache_bytes, total_bytes, free_bytes;
} sl_gpu_info;

/* Describes the current GPU. The first call initializes CUDA, which is slow. Returns
 * SORTLAB_NO_GPU, with the cause, if there is no usable GPU. */
SL_EXTERN sortlab_status sl_gpu_get_info(sl_gpu_info *info, sortlab_error *error);

/* Returns SORTLAB_NO_GPU if the build has no precompiled code that the current GPU can run. */
SL_EXTERN sortlab_status sl_gpu_check_kernel_image(sortlab_error *error);

/* Makes GPU number `local_rank` modulo the device count current, which assigns a node's GPUs to its
 * processes round-robin. */
SL_EXTERN sortlab_status sl_gpu_select_device(unsigned local_rank, sortlab_error *error);

SL_EXTERN sortlab_status sl_gpu_allocate(void **memory, size_t byte_count, sortlab_error *error);
SL_EXTERN void sl_gpu_free(void *memory);

/* Copies between any two of host and device memory, ordered after the default stream's work. */
SL_EXTERN sortlab_status sl_gpu_copy(void *destination, const void *source, size_t byte_count,
                                     sortlab_error *error);

/* Converts the cudaError_t `code` to a status. `operation` completes "CUDA failed while ...". */
SL_EXTERN sortlab_status sl_convert_cuda_error(int code, const char *operation,
                                               sortlab_error *error);

#define SL_CUDA_TRY(call, operation, error)                                                        \
    SL_TRY(sl_convert_cuda_error((int)(call), operation, error))

#define SL_FAIL_WITHOUT_CUDA(error) SL_FAIL(error, SORTLAB_NO_GPU, "built without CUDA")
