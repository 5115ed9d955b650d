/* The state of one GPU sort, and the steps that its algorithms share.
 *
 * An algorithm allocates its scratch from the job's arena, then enqueues its kernels on the job's
 * stream. If arena.memory is NULL, it only accumulates the scratch size and returns cudaSuccess. */
#pragma once

#include "gpu/counting/launch.h"

typedef struct sl_gpu_job {
    const sl_request *request;
    sl_arena arena;
    sl_key_check key_check;
    cudaStream_t stream;
} sl_gpu_job;

/* Creates a pass from the request's input to its output, and allocates histograms of
 * `bucket_count` buckets for up to tile_count + 1 tiles. The tile size is not set. */
sl_tile_pass sl_gpu_create_pass(sl_gpu_job *job, uint64_t tile_count, uint32_t bucket_count);

/* Enqueues the computation of the request's offsets, if it has any, from `sorted_keys`. */
cudaError_t sl_gpu_find_offsets(const sl_gpu_job *job, sl_device_keys sorted_keys);
