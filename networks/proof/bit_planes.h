/* Bit-sliced evaluation of a network on 0-1 inputs. A plane holds one wire of SL_PLANE_LANES
 * inputs, so a comparator is one AND and one OR. */
#pragma once

#include "networks/proof/property.h"
#include "support/isa.h"

enum { SL_PLANE_WORDS = 16, SL_PLANE_LANES = 64 * SL_PLANE_WORDS };

typedef struct sl_bit_plane {
    _Alignas(64) uint64_t words[SL_PLANE_WORDS];
} sl_bit_plane;

typedef struct sl_bit_plane_kernels {
    void (*apply_comparators)(sl_bit_plane *planes, const sortlab_comparator *comparators,
                              size_t comparator_count);
    /* Returns the first lane that violates a cut of `property`, or SL_PLANE_LANES if none does.
     * Wire w is planes[plane_indices[w]]. */
    uint32_t (*find_failing_lane)(const sl_bit_plane *planes, const uint32_t *plane_indices,
                                  const sl_property *property);
    /* For each word index, transposes the 64 x 64 bit matrix formed by that word of 64 planes. */
    void (*transpose_bits)(sl_bit_plane *planes);
} sl_bit_plane_kernels;

SL_ISA_DECLARE(const sl_bit_plane_kernels, sl_bit_plane_kernel_table);
