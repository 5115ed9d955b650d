/* The GPU sort algorithms that move whole records in each pass. They require a record size and a
 * key stride of at most SL_GPU_MAX_TILED_RECORD_SIZE. */
#pragma once

#include "gpu/counting/job.h"

/* A stable counting sort, for at most SL_GPU_MAX_TILE_BUCKETS buckets. */
cudaError_t sl_gpu_sort_single_pass(sl_gpu_job *job);

/* An unstable counting sort that reads the records once. Requires sl_gpu_should_sample. */
cudaError_t sl_gpu_sort_sampled(sl_gpu_job *job);
bool sl_gpu_should_sample(const sl_request *request);

/* An LSD radix sort, with sl_gpu_count_digits passes. */
cudaError_t sl_gpu_sort_lsd_radix(sl_gpu_job *job);
unsigned sl_gpu_count_digits(const sl_request *request);
