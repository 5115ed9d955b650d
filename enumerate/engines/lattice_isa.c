/* The CPU kernels that label lattice rows and count paths. Compiled once for each ISA level. */
#define ROWS_PER_VECTOR 1
#include "enumerate/engines/residue_vector.h"

#include "support/arithmetic.h"

#include <assert.h>

/* The states of the first lattice rows, which span the low `digit_count` digits. The state of any
 * row is the state of its tile's first row ORed with one of these. */
typedef struct base_tile {
    uint32_t digit_count;
    uint64_t row_count;
    uint64_t states[L1_ROW_COUNT + SL_LABEL_BATCH_SIZE];
} base_tile;

static base_tile build_base_tile(const sl_lattice *lattice) {
    base_tile tile = {0};
    while (tile.digit_count < lattice->digit_count &&
           lattice->stride[tile.digit_count + 1] <= L1_ROW_COUNT)
        tile.digit_count++;
    tile.row_count = lattice->stride[tile.digit_count];
    for (uint64_t row = 0; row < tile.row_count; row++)
        tile.states[row] = sl_lattice_get_state(lattice, row);
    return tile;
}

static sortlab_status label_rows(const sl_lattice_tables *tables, sl_execution_path path,
                                 sortlab_error *error) {
    (void)error;
    const sl_lattice *lattice = tables->lattice;
    const base_tile tile = build_base_tile(lattice);
#pragma omp parallel for schedule(dynamic, 4) if (lattice->row_count >= MIN_PARALLEL_ROWS)
    for (uint64_t start = 0; start < lattice->row_count; start += tile.row_count) {
        const uint64_t high_state = sl_lattice_get_state(lattice, start);
        for (uint64_t row = 0; row < tile.row_count; row += SL_LABEL_BATCH_SIZE) {
            uint64_t states[SL_LABEL_BATCH_SIZE];
            uint16_t labels[SL_LABEL_BATCH_SIZE];
            for (unsigned i = 0; i < SL_LABEL_BATCH_SIZE; i++)
                states[i] = high_state | tile.states[row + i];
            sl_label_states(&tables->network, path, states, labels, SL_LABEL_BATCH_SIZE);
            for (uint64_t i = 0; i < sl_min(SL_LABEL_BATCH_SIZE, tile.row_count - row); i++) {
                tables->labels[start + row + i] = labels[i];
                if (!__atomic_load_n(&tables->label_present[labels[i]], __ATOMIC_RELAXED))
                    __atomic_store_n(&tables->label_present[labels[i]], 1, __ATOMIC_RELAXED);
            }
        }
    }
    return SORTLAB_OK;
}

/* Computes the path counts of the tile that begins at row `start`. nonzero_digit_masks[row] has one
 * bit for each nonzero digit of that row of the base tile. */
static void count_tile_paths(row_context context, const sl_lattice *lattice, const base_tile *tile,
                             const uint16_t *nonzero_digit_masks, uint64_t start) {
    lattice_row *rows = context.rows + start;
    memset(rows, 0, tile->row_count * sizeof *rows);
    rows[0] += (uint32_t)(start == 0);
    const uint64_t high_state = sl_lattice_get_state(lattice, start);
    for (uint32_t digit = tile->digit_count; digit < lattice->digit_count; digit++) {
        if (!(high_state & lattice->digit1_masks[digit]))
            continue;
        const lattice_row *predecessors = rows - lattice->stride[digit];
        for (uint64_t row = 0; row < tile->row_count; row++)
            rows[row] = sl_add_residues(rows[row], predecessors[row], context.modulus);
    }
    for (uint64_t row = 0; row < tile->row_count; row++) {
        sl_residue path_counts = rows[row];
        /* Highest digit first: digit 0 reads the previous row, whose result is available last. */
        for (unsigned remaining_digits = nonzero_digit_masks[row]; remaining_digits;) {
            const unsigned digit = sl_get_bit_length(remaining_digits) - 1;
            path_counts =
                sl_add_residues(path_counts, rows[row - lattice->stride[digit]], context.modulus);
            remaining_digits ^= 1U << digit;
        }
        rows[row] = mask_by_threshold(&context, start + row, 0, path_counts);
    }
}

/* Wavefront order: tiles whose high wires have the same popcount are independent. */
static sortlab_status count_paths(const sl_lattice_tables *tables, const sl_lane_parameters *lanes,
                                  sortlab_error *error) {
    (void)error;
    const sl_lattice *lattice = tables->lattice;
    const row_context context = create_row_context(tables, lanes);
    const base_tile tile = build_base_tile(lattice);
    assert(tile.digit_count <= 16); /* The width of a digit mask. */
    uint16_t nonzero_digit_masks[L1_ROW_COUNT] = {0};
    for (uint64_t row = 0; row < tile.row_count; row++)
        for (uint32_t digit = 0; digit < tile.digit_count; digit++)
            if (tile.states[row] & lattice->digit1_masks[digit])
                nonzero_digit_masks[row] |= (uint16_t)(1U << digit);
    const int max_popcount =
        __builtin_popcountll(sl_lattice_get_state(lattice, lattice->row_count - tile.row_count));
#pragma omp parallel if (lattice->row_count >= MIN_PARALLEL_ROWS)
    for (int popcount = 0; popcount <= max_popcount; popcount++) {
#pragma omp for schedule(dynamic, 16)
        for (uint64_t start = 0; start < lattice->row_count; start += tile.row_count)
            if (__builtin_popcountll(sl_lattice_get_state(lattice, start)) == popcount)
                count_tile_paths(context, lattice, &tile, nonzero_digit_masks, start);
    }
    return SORTLAB_OK;
}

const sl_lattice_kernels SL_ISA_NAME(sl_cpu_lattice_kernels) = {
    label_rows, SL_ISA_NAME(sl_sum_subsets), count_paths};
