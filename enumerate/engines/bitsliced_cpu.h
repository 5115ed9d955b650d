/* Runs the bit-sliced simulator on the CPU. */
#pragma once

#include "enumerate/core/bitsliced_job.h"
#include "support/isa.h"

/* Simulates the inputs of `block_count` blocks and adds their step counts to the max_steps + 2 bins
 * of `histogram`. Returns false if out of memory. */
typedef bool sl_bitsliced_kernel(const sl_bitsliced_job *job, uint64_t first_block,
                                 uint64_t block_count, uint64_t *histogram);
SL_ISA_DECLARE(sl_bitsliced_kernel, sl_simulate_bitsliced_blocks);
