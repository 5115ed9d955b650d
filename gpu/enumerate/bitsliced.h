/* Runs the bit-sliced simulator on the current GPU. */
#pragma once

#include "enumerate/core/bitsliced_job.h"

typedef struct sl_gpu_bitsliced sl_gpu_bitsliced;

/* Whether the job can use register_kernel.cuh, which is many times faster: its bit planes fit in
 * one thread's registers, the network is small enough to unroll, and NVRTC is installed. */
SL_EXTERN bool sl_gpu_bitsliced_can_use_registers(const sl_bitsliced_job *job,
                                                  size_t comparator_count);

/* Copies `job` to the GPU and prepares a kernel. Call sl_gpu_bitsliced_close on *result even after
 * a failure. */
SL_EXTERN sortlab_status sl_gpu_bitsliced_open(sl_gpu_bitsliced **result,
                                               const sl_bitsliced_job *job, sortlab_error *error);

/* Simulates the inputs of `block_count` blocks and adds their step counts to the max_steps + 2 bins
 * of `histogram`, which is in host memory. */
SL_EXTERN sortlab_status sl_gpu_bitsliced_run(sl_gpu_bitsliced *gpu, uint64_t first_block,
                                              uint64_t block_count, uint64_t *histogram,
                                              sortlab_error *error);
SL_EXTERN void sl_gpu_bitsliced_close(sl_gpu_bitsliced *gpu);
