/* Zeta transforms, chain counts and path counts on the lattice, in 128-bit integers. */
#include "enumerate/engines/wide_lattice.h"

#include <assert.h>
#include <string.h>

static bool is_row_admitted(sl_wide_lattice wide_lattice, uint64_t row) {
    return wide_lattice.labels[row] != SL_LABEL_NOT_ADMITTED;
}

/* Sums over subsets or, if `sums_subsets` is false, over supersets, which is the transposed
 * operator. */
SL_INLINE void apply_zeta_transform(sl_wide_lattice wide_lattice, sl_uint128 *rows,
                                    bool sums_subsets) {
    const sl_lattice *lattice = wide_lattice.lattice;
    const sl_uint128 both_orders_mask = wide_lattice.ordered_inputs_only ? 0 : ~(sl_uint128)0;
    for (uint32_t digit = 0; digit < lattice->digit_count; digit++) {
        const uint64_t stride = lattice->stride[digit];
        for (sl_uint128 *block = rows; block < rows + lattice->row_count;
             block += lattice->stride[digit + 1])
            for (sl_uint128 *digit0 = block, *digit1 = digit0 + stride; digit0 < block + stride;
                 digit0++, digit1++) {
                if (digit >= lattice->pair_count) {
                    *(sums_subsets ? digit1 : digit0) = *digit1 + *digit0;
                } else if (sums_subsets) {
                    const sl_uint128 reversed_pair_term = *digit1 & both_orders_mask;
                    *digit1 += *digit0;
                    digit1[stride] += *digit1 + reversed_pair_term;
                } else {
                    *digit1 += digit1[stride];
                    *digit0 += *digit1;
                    *digit1 += digit1[stride] & both_orders_mask;
                }
            }
    }
}

void sl_wide_sum_subsets(sl_wide_lattice wide_lattice, sl_uint128 *rows) {
    apply_zeta_transform(wide_lattice, rows, true);
}

SL_INLINE void fill_chain_tables(sl_wide_lattice wide_lattice, sl_uint128 *table,
                                 size_t table_count, bool sums_subsets) {
    assert(table_count > 0);
    const uint64_t row_count = wide_lattice.lattice->row_count;
    memset(table, 0, row_count * sizeof *table);
    table[sums_subsets ? 0 : row_count - 1] = 1;
    for (size_t i = 1; i < table_count; i++) {
        table = memcpy(table + row_count, table, row_count * sizeof *table);
        apply_zeta_transform(wide_lattice, table, sums_subsets);
        for (uint64_t row = 0; row < row_count; row++)
            table[row] = is_row_admitted(wide_lattice, row) ? table[row] : 0;
    }
}

void sl_wide_count_chains(sl_wide_lattice wide_lattice, sl_uint128 *prefix_counts,
                          sl_uint128 *suffix_counts, size_t table_count) {
#pragma omp parallel sections
    {
#pragma omp section
        fill_chain_tables(wide_lattice, prefix_counts, table_count, true);
#pragma omp section
        fill_chain_tables(wide_lattice, suffix_counts, table_count, false);
    }
}

static void fill_path_counts(sl_wide_lattice wide_lattice, const uint64_t *states,
                             sl_uint128 *path_counts, bool is_forward) {
    const sl_lattice *lattice = wide_lattice.lattice;
    for (uint64_t i = 0; i < lattice->row_count; i++) {
        const uint64_t row = is_forward ? i : lattice->row_count - 1 - i;
        sl_uint128 sum = i == 0;
        for (uint32_t digit = 0; digit < lattice->digit_count; digit++) {
            const uint64_t digit_mask = digit < lattice->pair_count ? lattice->digit2_masks[digit]
                                                                    : lattice->digit1_masks[digit];
            if (is_forward && states[row] & digit_mask)
                sum += path_counts[row - lattice->stride[digit]];
            if (!is_forward && ~states[row] & digit_mask)
                sum += path_counts[row + lattice->stride[digit]];
        }
        path_counts[row] = is_row_admitted(wide_lattice, row) ? sum : 0;
    }
}

void sl_wide_count_paths(sl_wide_lattice wide_lattice, const uint64_t *states,
                         sl_uint128 *prefix_counts, sl_uint128 *suffix_counts) {
#pragma omp parallel sections
    {
#pragma omp section
        fill_path_counts(wide_lattice, states, prefix_counts, true);
#pragma omp section
        fill_path_counts(wide_lattice, states, suffix_counts, false);
    }
}
