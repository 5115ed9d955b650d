/* Lattice rows as SIMD vectors of residues, for *_isa.c files. All arithmetic is lane-wise, for
 * either radix. Define ROWS_PER_VECTOR before including this: 1, or 2 with AVX-512. */
#pragma once

#include "enumerate/engines/lattice_cpu.h"

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Implements sl_lattice_kernels.sum_subsets. */
sortlab_status SL_ISA_NAME(sl_sum_subsets)(const sl_lattice_tables *tables,
                                           const sl_lane_parameters *lanes, bool initialize_to_ones,
                                           uint64_t *last_row_index, sortlab_error *error);

enum {
    L1_ROW_COUNT = 729, /* 23 KiB */
    /* For fewer rows, the overhead of a parallel region exceeds its gain. */
    MIN_PARALLEL_ROWS = 1 << 14
};

typedef uint32_t lattice_row __attribute__((vector_size(4 * SL_LATTICE_LANE_COUNT), may_alias));
typedef uint32_t sl_residue
    __attribute__((vector_size(4 * SL_LATTICE_LANE_COUNT * ROWS_PER_VECTOR)));
typedef int32_t signed_residue __attribute__((vector_size(sizeof(sl_residue))));

SL_INLINE sl_residue get_sign_mask(sl_residue value) {
    return (sl_residue)((signed_residue)value >> 31);
}

SL_INLINE sl_residue sl_add_residues(sl_residue a, sl_residue b, sl_residue modulus) {
    const sl_residue sum = a + b, reduced = sum - modulus;
#if ROWS_PER_VECTOR == 2
    return (sl_residue)_mm512_min_epu32((__m512i)sum, (__m512i)reduced);
#elif defined(__AVX2__)
    return (sl_residue)_mm256_min_epu32((__m256i)sum, (__m256i)reduced);
#else
    return reduced + (modulus & get_sign_mask(reduced));
#endif
}

/* Ignores `second` if ROWS_PER_VECTOR is 1. */
SL_INLINE sl_residue concatenate_rows(lattice_row first, lattice_row second) {
#if ROWS_PER_VECTOR == 2
    return (sl_residue)_mm512_inserti64x4(_mm512_castsi256_si512((__m256i)first), (__m256i)second,
                                          1);
#else
    (void)second;
    return first;
#endif
}

typedef struct row_context {
    sl_residue threshold, modulus, both_orders_mask;
    lattice_row *rows;
    const uint16_t *labels;
} row_context;

SL_INLINE sl_residue broadcast_lanes(const uint32_t lanes[SL_LATTICE_LANE_COUNT]) {
    lattice_row row;
    memcpy(&row, lanes, sizeof row);
    return concatenate_rows(row, row);
}

SL_INLINE row_context create_row_context(const sl_lattice_tables *tables,
                                         const sl_lane_parameters *lanes) {
    return (row_context){broadcast_lanes(lanes->threshold), broadcast_lanes(lanes->modulus),
                         broadcast_lanes(lanes->both_orders_mask), (lattice_row *)tables->rows,
                         tables->labels};
}

/* Zeroes the lanes of `value` whose threshold is below the row's label. `value` holds the rows
 * `row` and `row + row_offset`. */
SL_INLINE sl_residue mask_by_threshold(const row_context *context, uint64_t row,
                                       uint64_t row_offset, sl_residue value) {
    const sl_residue labels =
        concatenate_rows((lattice_row){0} + context->labels[row],
                         (lattice_row){0} + context->labels[row + row_offset]);
    return value & ~get_sign_mask(context->threshold - labels);
}
