/* Generators of the classic sorting networks.
 *
 * A construction for a power of two, or for a full mesh, is truncated to fewer wires by dropping
 * the comparators on the missing wires: if those wires held +infinity, they would never
 * exchange. */
#include "networks/catalog/families.h"

#include "networks/pairings.h"
#include "networks/validate.h"
#include "support/arithmetic.h"

#include <stdlib.h>

/* Accumulates comparators. `status` is sticky: after a failure further comparators are ignored, so
 * the generators need no error checks. */
typedef struct network_builder {
    sortlab_network *network;
    sortlab_comparator *comparators;
    size_t comparator_count, capacity;
    sortlab_status status;
    sortlab_error *error;
} network_builder;

static void add_comparator(network_builder *builder, uint32_t low, uint32_t high) {
    if (high >= builder->network->wires || builder->status != SORTLAB_OK)
        return;
    if (builder->comparator_count == builder->capacity) {
        builder->capacity = 2 * builder->capacity + 64;
        sortlab_comparator *comparators =
            reallocarray(builder->comparators, builder->capacity, sizeof *comparators);
        if (!comparators) {
            builder->status = SL_OUT_OF_MEMORY(builder->error);
            return;
        }
        builder->comparators = comparators;
    }
    builder->comparators[builder->comparator_count++] = (sortlab_comparator){low, high};
    builder->status = sl_validate_depth_and_size(0, builder->comparator_count, builder->error);
}

static void flush_layer(network_builder *builder) {
    if (builder->comparator_count && builder->status == SORTLAB_OK)
        builder->status =
            sortlab_network_add_layer(builder->network, SORTLAB_PREFIX, builder->comparators,
                                      builder->comparator_count, builder->error);
    builder->comparator_count = 0;
}

static void add_regular_layer(network_builder *builder, sl_pairing_rule rule, uint32_t distance,
                              bool is_odd) {
    const sl_pairing pairing = {rule, distance, is_odd};
    for (uint32_t wire = 0; wire < builder->network->wires && builder->status == SORTLAB_OK;
         wire++) {
        const uint32_t partner = sl_get_partner_wire(pairing, wire, builder->network->wires);
        if (partner != wire)
            add_comparator(builder, wire, partner);
    }
    flush_layer(builder);
}

/* Batcher's odd-even merge sort. */
static void build_batcher(network_builder *builder, uint32_t wire_count) {
    for (uint32_t run_length = 1; run_length < wire_count; run_length *= 2) {
        add_regular_layer(builder, SL_PAIRING_BLOCK, run_length, false);
        for (uint32_t distance = run_length / 2; distance; distance /= 2) {
            for (uint32_t wire = 0; wire < wire_count; wire++)
                if (wire & distance &&
                    wire / (2 * run_length) == (wire + distance) / (2 * run_length))
                    add_comparator(builder, wire, wire + distance);
            flush_layer(builder);
        }
    }
}

static uint32_t round_up_to_power_of_two(uint32_t wire_count) {
    return 1U << sl_get_bit_length(wire_count - 1);
}

/* Compares each wire whose index has `bit` set with the wire (2^k - 1) * bit above it, one layer
 * for each k, in decreasing order. */
static void add_merge_layers(network_builder *builder, uint32_t wire_count, uint32_t bit) {
    for (uint32_t span = round_up_to_power_of_two(wire_count) / 2; span > bit; span /= 2) {
        for (uint32_t wire = 0; wire < wire_count; wire++)
            if (wire & bit)
                add_comparator(builder, wire, wire + span - bit);
        flush_layer(builder);
    }
}

/* Batcher's merge exchange sort (Knuth, Algorithm 5.2.2M). */
static void build_merge_exchange(network_builder *builder, uint32_t wire_count) {
    for (uint32_t bit = round_up_to_power_of_two(wire_count) / 2; bit; bit /= 2) {
        add_regular_layer(builder, SL_PAIRING_BLOCK, bit, false);
        add_merge_layers(builder, wire_count, bit);
    }
}

/* Parberry's pairwise sorting network. */
static void build_pairwise(network_builder *builder, uint32_t wire_count) {
    for (uint32_t bit = 1; bit < wire_count; bit *= 2)
        add_regular_layer(builder, SL_PAIRING_BLOCK, bit, false);
    for (uint32_t bit = round_up_to_power_of_two(wire_count) / 2; bit; bit /= 2)
        add_merge_layers(builder, wire_count, bit);
}

/* Batcher's bitonic sort. Each merge starts with a mirror layer, so all comparators ascend. */
static void build_bitonic(network_builder *builder, uint32_t wire_count) {
    for (uint32_t run_length = 1; run_length < wire_count; run_length *= 2) {
        add_regular_layer(builder, SL_PAIRING_MIRROR, 2 * run_length, false);
        for (uint32_t distance = run_length / 2; distance; distance /= 2)
            add_regular_layer(builder, SL_PAIRING_BLOCK, distance, false);
    }
}

/* The periodic balanced sorting network of Dowd, Perl, Rudolph and Saks. */
static void build_balanced(network_builder *builder, uint32_t wire_count) {
    for (uint32_t round = 1; round < wire_count; round *= 2)
        for (uint32_t block_size = round_up_to_power_of_two(wire_count); block_size > 1;
             block_size /= 2)
            add_regular_layer(builder, SL_PAIRING_MIRROR, block_size, false);
}

/* Shellsort. Each pass sorts the subsequences of stride `increment` by odd-even transposition. */
static void build_shell(network_builder *builder, uint32_t wire_count) {
    for (uint32_t increment = wire_count / 2; increment; increment /= 2)
        for (uint32_t step = 0; step < sl_divide_up(wire_count, increment); step++)
            add_regular_layer(builder, SL_PAIRING_BLOCK, increment, step % 2);
}

/* Pratt's Shellsort, with increments 2^p * 3^q. After the passes for 2h and 3h, each value is at
 * most one position from its sorted position in its stride-h subsequence, so two layers suffice. */
static void build_pratt(network_builder *builder, uint32_t wire_count) {
    for (uint32_t increment = wire_count - 1; increment; increment--) {
        uint32_t cofactor = increment >> __builtin_ctz(increment);
        while (cofactor % 3 == 0)
            cofactor /= 3;
        for (int is_odd = 0; is_odd < 2 && cofactor == 1; is_odd++)
            add_regular_layer(builder, SL_PAIRING_BLOCK, increment, is_odd);
    }
}

/* Prefers a full mesh with at most twice as many columns as rows; otherwise uses a partly filled
 * square mesh. */
static uint32_t choose_mesh_column_count(uint32_t wire_count) {
    uint32_t side_length = 1;
    while (side_length * side_length < wire_count)
        side_length++;
    for (uint32_t column_count = side_length; column_count * column_count <= 2 * wire_count;
         column_count++)
        if (wire_count % column_count == 0)
            return column_count;
    return side_length;
}

/* Shearsort. The wires are numbered in snake order, so every row sorts by ascending wire index. */
static void build_shearsort(network_builder *builder, uint32_t wire_count) {
    const uint32_t column_count = choose_mesh_column_count(wire_count),
                   row_count = (uint32_t)sl_divide_up(wire_count, column_count);
    for (uint32_t dirty_row_count = row_count;; dirty_row_count = (dirty_row_count + 1) / 2) {
        for (uint32_t step = 0; step < column_count; step++) {
            for (uint32_t wire = 0; wire < wire_count; wire++)
                if (wire % column_count % 2 == step % 2 && (wire + 1) % column_count)
                    add_comparator(builder, wire, wire + 1);
            flush_layer(builder);
        }
        if (dirty_row_count == 1)
            return;
        for (uint32_t step = 0; step < row_count; step++) {
            for (uint32_t wire = 0; wire < wire_count; wire++)
                if (wire / column_count % 2 == step % 2)
                    add_comparator(builder, wire,
                                   wire + 2 * (column_count - wire % column_count) - 1);
            flush_layer(builder);
        }
    }
}

/* Merges two sorted runs of wires, whose lengths differ by at most 1. */
static void add_bose_nelson_merge(network_builder *builder, uint32_t left_start,
                                  uint32_t left_count, uint32_t right_start, uint32_t right_count) {
    if (left_count == 1 || right_count == 1) {
        for (uint32_t i = 0; i < left_count; i++)
            for (uint32_t j = right_count; j-- > 0;)
                add_comparator(builder, left_start + i, right_start + j);
        return;
    }
    const uint32_t left_half = left_count / 2,
                   right_half = left_count % 2 ? right_count / 2 : (right_count + 1) / 2;
    add_bose_nelson_merge(builder, left_start, left_half, right_start, right_half);
    add_bose_nelson_merge(builder, left_start + left_half, left_count - left_half,
                          right_start + right_half, right_count - right_half);
    add_bose_nelson_merge(builder, left_start + left_half, left_count - left_half, right_start,
                          right_half);
}

static void add_bose_nelson_sort(network_builder *builder, uint32_t first_wire,
                                 uint32_t wire_count) {
    if (wire_count < 2)
        return;
    const uint32_t half_count = wire_count / 2;
    add_bose_nelson_sort(builder, first_wire, half_count);
    add_bose_nelson_sort(builder, first_wire + half_count, wire_count - half_count);
    add_bose_nelson_merge(builder, first_wire, half_count, first_wire + half_count,
                          wire_count - half_count);
}

static void build_bose_nelson(network_builder *builder, uint32_t wire_count) {
    add_bose_nelson_sort(builder, 0, wire_count);
    if (builder->status == SORTLAB_OK)
        builder->status = sortlab_network_add_comparators(
            builder->network, builder->comparators, builder->comparator_count, builder->error);
}

static sortlab_status build_family(void (*construct)(network_builder *, uint32_t),
                                   sortlab_network *network, sortlab_error *error) {
    network_builder builder = {.network = network, .error = error};
    construct(&builder, network->wires);
    free(builder.comparators);
    return builder.status;
}

#define DEFINE_FAMILY(name)                                                                        \
    sortlab_status sl_##name(sortlab_network *network, sortlab_error *error) {                     \
        return build_family(name, network, error);                                                 \
    }

DEFINE_FAMILY(build_batcher)
DEFINE_FAMILY(build_merge_exchange)
DEFINE_FAMILY(build_bitonic)
DEFINE_FAMILY(build_pairwise)
DEFINE_FAMILY(build_bose_nelson)
DEFINE_FAMILY(build_balanced)
DEFINE_FAMILY(build_shell)
DEFINE_FAMILY(build_pratt)
DEFINE_FAMILY(build_shearsort)
