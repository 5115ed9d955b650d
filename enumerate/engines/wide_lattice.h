/* Lattice counts with one 128-bit integer per row, for pair_sums.c, which multiplies them. */
#pragma once

#include "enumerate/core/lattice.h"

typedef __uint128_t sl_uint128;

typedef struct sl_wide_lattice {
    const sl_lattice *lattice;
    const uint16_t *labels;   /* Rows labeled SL_LABEL_NOT_ADMITTED are excluded. */
    bool ordered_inputs_only; /* A pair's digit 1 represents one input instead of two. */
} sl_wide_lattice;

/* Replaces each row by the sum over its subsets, on the calling thread. */
void sl_wide_sum_subsets(sl_wide_lattice wide_lattice, sl_uint128 *rows);

/* Fills `table_count` tables of row_count entries in each array. Table k of `prefix_counts` counts
 * the assignments of k values to the 1-wires of a row such that all threshold images are admitted.
 * Table k of `suffix_counts` counts the same for the 0-wires, multiplied by the number of inputs
 * that the row represents. */
void sl_wide_count_chains(sl_wide_lattice wide_lattice, sl_uint128 *prefix_counts,
                          sl_uint128 *suffix_counts, size_t table_count);

/* Counts the paths through admitted rows: from the first row to each row in `prefix_counts`, and
 * from each row to the last in `suffix_counts`. states[row] is sl_lattice_get_state of that row. */
void sl_wide_count_paths(sl_wide_lattice wide_lattice, const uint64_t *states,
                         sl_uint128 *prefix_counts, sl_uint128 *suffix_counts);
