/* The butterfly of the subset-sum (zeta) transform: a few lattice digits, in registers. The CPU and
 * GPU code include this after defining sl_residue and sl_add_residues. */
#pragma once

#include "enumerate/core/portable.h"

/* Transforms `size` values in place. `radix` is 2 or 3, `size` is a power of it, and both must be
 * compile-time constants. */
SL_PORTABLE void sl_apply_butterfly(sl_residue *values, unsigned radix, unsigned size,
                                    sl_residue modulus, sl_residue both_orders_mask) {
    const unsigned line_count = size / radix;
    SL_UNROLL
    for (unsigned stride = 1; stride < size; stride *= radix) {
        SL_UNROLL
        for (unsigned i = 0; i < line_count; i++) {
            sl_residue *digit0 = values + i / stride * stride * radix + i % stride;
            sl_residue *digit1 = digit0 + stride;
            const sl_residue original_digit1 = *digit1;
            *digit1 = sl_add_residues(original_digit1, *digit0, modulus);
            if (radix == 3)
                digit1[stride] = sl_add_residues(
                    sl_add_residues(digit1[stride], original_digit1 & both_orders_mask, modulus),
                    *digit1, modulus);
        }
    }
}
