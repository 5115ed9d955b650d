/* The GPU sort algorithms that sort (key, value) pairs. They require a count below 2^32. */
#pragma once

#include "gpu/counting/job.h"

/* Sorts (key, record) pairs. Requires sl_gpu_can_use_pairs. */
cudaError_t sl_gpu_sort_pairs(sl_gpu_job *job);

/* Whether the elements are aligned and have 4 or 8 bytes, and the pair passes can write any
 * requested sorted keys. */
bool sl_gpu_can_use_pairs(const sl_request *request);

/* Sorts (key, index) pairs, then gathers the records and keys by the sorted indices. */
cudaError_t sl_gpu_sort_indirect(sl_gpu_job *job);
