/* The scatter step of tpt3.c and lsd_radix.c. */
#pragma once

#include "compare/particles/bins.h"
#include "support/isa.h"

/* Copies each record of `bin` to the output index in its digit's counter, and increments that
 * counter. The digit is (bucket_index >> shift) & mask. A copy costs the same as a struct
 * assignment compiled for this CPU. */
typedef void sl_bin_scatter(const sl_bins *bins, uint32_t bin, unsigned shift, uint32_t mask);

SL_ISA_DECLARE(sl_bin_scatter, sl_scatter_bin);
