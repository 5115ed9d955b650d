/* The kernels of bit_planes.h, compiled for each ISA level. */
#include "networks/proof/bit_planes.h"

typedef uint64_t vector __attribute__((vector_size(SL_VECTOR_BYTES), may_alias));

enum {
    VECTORS_PER_PLANE = sizeof(sl_bit_plane) / sizeof(vector),
    WORDS_PER_VECTOR = SL_VECTOR_BYTES / 8
};

static void apply_comparators(sl_bit_plane *planes, const sortlab_comparator *comparators,
                              size_t comparator_count) {
    for (size_t i = 0; i < comparator_count; i++) {
        vector *min = (vector *)&planes[comparators[i].min];
        vector *max = (vector *)&planes[comparators[i].max];
        for (int v = 0; v < VECTORS_PER_PLANE; v++) {
            const vector a = min[v], b = max[v];
            min[v] = a & b;
            max[v] = a | b;
        }
    }
}

static uint32_t find_failing_lane(const sl_bit_plane *planes, const uint32_t *plane_indices,
                                  const sl_property *property) {
    vector failure_mask[VECTORS_PER_PLANE] = {0}, prefix_or[VECTORS_PER_PLANE] = {0},
           prefix_or_at_cut[VECTORS_PER_PLANE] = {0};
    uint32_t cut = property->first_cut;
    for (uint32_t wire = 0; wire < property->wire_count; wire++) {
        const vector *plane = (const vector *)&planes[plane_indices[wire]];
        if (wire == cut && cut <= property->last_cut) {
            cut += property->cut_step;
            for (int v = 0; v < VECTORS_PER_PLANE; v++)
                prefix_or_at_cut[v] = prefix_or[v];
        }
        for (int v = 0; v < VECTORS_PER_PLANE; v++) {
            failure_mask[v] |= prefix_or_at_cut[v] & ~plane[v];
            prefix_or[v] |= plane[v];
        }
    }
    for (uint32_t word = 0; word < SL_PLANE_WORDS; word++) {
        const uint64_t failing_lanes =
            failure_mask[word / WORDS_PER_VECTOR][word % WORDS_PER_VECTOR];
        if (failing_lanes)
            return 64 * word + (uint32_t)__builtin_ctzll(failing_lanes);
    }
    return SL_PLANE_LANES;
}

/* Recursive block transposition: swaps the two off-diagonal quadrants at each block size. */
static void transpose_bits(sl_bit_plane *planes) {
    uint64_t mask = UINT32_MAX;
    for (int block_size = 32; block_size; block_size /= 2, mask ^= mask << block_size)
        for (int row = 0; row < 64; row = (row + block_size + 1) & ~block_size) {
            vector *upper = (vector *)&planes[row], *lower = (vector *)&planes[row + block_size];
            for (int v = 0; v < VECTORS_PER_PLANE; v++) {
                const vector difference = (upper[v] >> block_size ^ lower[v]) & mask;
                upper[v] ^= difference << block_size;
                lower[v] ^= difference;
            }
        }
}

const sl_bit_plane_kernels SL_ISA_NAME(sl_bit_plane_kernel_table) = {
    apply_comparators, find_failing_lane, transpose_bits};
