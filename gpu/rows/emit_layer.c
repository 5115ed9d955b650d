/* Groups a layer's comparators by register pair, and emits one statement per group. */
#include "gpu/rows/emit_layer.h"

#include "networks/formats/emit.h"

#include <assert.h>
#include <stdlib.h>

typedef struct register_location {
    uint32_t lane, register_index;
} register_location;

typedef struct mapped_comparator {
    uint32_t statement_key; /* Equal for comparators that share a statement. */
    register_location min, max;
} mapped_comparator;

static uint32_t get_full_lane_mask(sl_lane_mapping mapping) {
    return UINT32_MAX >> (SL_GPU_WARP_THREADS - mapping.lane_count);
}

static register_location locate_wire(uint32_t wire, sl_lane_mapping mapping) {
    return mapping.is_striped
               ? (register_location){wire % mapping.lane_count, wire / mapping.lane_count}
               : (register_location){wire / mapping.register_count, wire % mapping.register_count};
}

static mapped_comparator map_comparator(sortlab_comparator comparator, sl_lane_mapping mapping) {
    const register_location min = locate_wire(comparator.min, mapping),
                            max = locate_wire(comparator.max, mapping);
    const bool is_cross_lane = min.lane != max.lane,
               is_reversed = is_cross_lane && min.register_index > max.register_index;
    const uint32_t first_register = is_reversed ? max.register_index : min.register_index,
                   second_register = is_reversed ? min.register_index : max.register_index;
    return (mapped_comparator){(first_register * SL_GPU_MAX_REGISTER_WIRES + second_register) * 2 +
                                   is_cross_lane,
                               min, max};
}

static int compare_statement_keys(const void *left, const void *right) {
    return (int)((const mapped_comparator *)left)->statement_key -
           (int)((const mapped_comparator *)right)->statement_key;
}

/* The mask of the lanes that execute an intra-lane statement. It includes lanes whose max register
 * holds a padding wire, where the statement has no effect. */
static uint32_t compute_intra_lane_mask(const mapped_comparator *comparators, size_t count,
                                        sl_lane_mapping mapping) {
    uint32_t lane_mask = 0;
    for (size_t i = 0; i < count; i++)
        lane_mask |= 1U << comparators[i].min.lane;
    for (uint32_t wire = mapping.wire_count; wire < mapping.lane_count * mapping.register_count;
         wire++)
        if (locate_wire(wire, mapping).register_index == comparators->max.register_index)
            lane_mask |= 1U << locate_wire(wire, mapping).lane;
    return lane_mask;
}

/* One register's operands in a cross-lane statement. */
typedef struct shuffle_operand {
    uint32_t register_index, lane_mask, min_lane_mask;
    uint32_t source_lanes[SL_GPU_WARP_THREADS];
} shuffle_operand;

static void emit_shuffle(const shuffle_operand *operand, uint32_t partner_register,
                         char variable_name, uint32_t lane_count, FILE *stream) {
    const uint32_t first_lane = (uint32_t)__builtin_ctz(operand->lane_mask);
    bool is_xor_pattern = true, is_rotation = true;
    for (uint32_t lane = first_lane; lane < lane_count; lane++)
        if (operand->lane_mask >> lane & 1) {
            is_xor_pattern &= (operand->source_lanes[lane] ^ lane) ==
                              (operand->source_lanes[first_lane] ^ first_lane);
            is_rotation &= (operand->source_lanes[lane] - lane - operand->source_lanes[first_lane] +
                            first_lane) %
                               lane_count ==
                           0;
        }
    if (partner_register == operand->register_index)
        fprintf(stream, " const Item %c = shuffle_item_masked<%#x>(row, v%u, ", variable_name,
                operand->lane_mask, partner_register);
    else
        fprintf(stream, " const Item %c = shuffle_item(v%u, ", variable_name, partner_register);
    if (is_xor_pattern) {
        fprintf(stream, "row.lane ^ %u);", operand->source_lanes[first_lane] ^ first_lane);
    } else if (is_rotation) {
        fprintf(stream, "row.lane + %u);",
                (operand->source_lanes[first_lane] - first_lane) % lane_count);
    } else {
        fputc('"', stream);
        for (uint32_t lane = 0; lane < lane_count; lane++)
            fprintf(stream, "\\%o", operand->source_lanes[lane]);
        fputs("\"[row.lane]);", stream);
    }
}

static size_t emit_cross_lane_exchange(const mapped_comparator *comparators, size_t count,
                                       sl_lane_mapping mapping, FILE *stream) {
    shuffle_operand operands[2] = {{.register_index = comparators->min.register_index},
                                   {.register_index = comparators->max.register_index}};
    const size_t operand_count = operands[0].register_index == operands[1].register_index ? 1 : 2;
    for (size_t i = 0; i < 2 * count; i++) {
        const register_location location = i % 2 ? comparators[i / 2].max : comparators[i / 2].min;
        const register_location partner = i % 2 ? comparators[i / 2].min : comparators[i / 2].max;
        shuffle_operand *operand = &operands[location.register_index != operands[0].register_index];
        assert(!(operand->lane_mask >> location.lane & 1)); /* A layer uses a wire once. */
        operand->lane_mask |= 1U << location.lane;
        operand->min_lane_mask |= (uint32_t)(i % 2 == 0) << location.lane;
        operand->source_lanes[location.lane] = partner.lane;
    }
    fputs("    {", stream);
    for (size_t i = 0; i < operand_count; i++)
        emit_shuffle(&operands[i], operands[!i].register_index, "ab"[i], mapping.lane_count,
                     stream);
    if (operand_count == 1) /* See shuffle_item_masked. */
        operands[0].lane_mask = get_full_lane_mask(mapping);
    for (size_t i = 0; i < operand_count; i++)
        fprintf(stream, " exchange_across_lanes<%#x, %#x>(row, v%u, %c);", operands[i].lane_mask,
                operands[i].min_lane_mask, operands[i].register_index, "ab"[i]);
    fputs(" }\n", stream);
    return operand_count;
}

void sl_emit_warp_layer(sortlab_layer layer, sl_lane_mapping mapping, sl_code_size *code_size,
                        FILE *stream) {
    assert(mapping.wire_count <= SL_GPU_MAX_REGISTER_WIRES && layer.size <= mapping.wire_count / 2);
    assert(mapping.lane_count > 0 && mapping.lane_count <= SL_GPU_WARP_THREADS);
    mapped_comparator comparators[SL_GPU_MAX_REGISTER_WIRES / 2];
    sortlab_comparator uniform_comparators[SL_GPU_MAX_REGISTER_WIRES / 2];
    sortlab_layer uniform_layer = {uniform_comparators, 0};
    for (size_t i = 0; i < layer.size; i++)
        comparators[i] = map_comparator(layer.comparators[i], mapping);
    qsort(comparators, layer.size, sizeof *comparators, compare_statement_keys);
    for (size_t first = 0, end = 0; first < layer.size; first = end) {
        while (end < layer.size &&
               comparators[end].statement_key == comparators[first].statement_key)
            end++;
        const register_location min = comparators[first].min, max = comparators[first].max;
        if (min.lane != max.lane) {
            const size_t shuffle_count =
                emit_cross_lane_exchange(comparators + first, end - first, mapping, stream);
            code_size->statement_count += shuffle_count;
            code_size->shuffle_count += shuffle_count;
            continue;
        }
        const uint32_t lane_mask =
            compute_intra_lane_mask(comparators + first, end - first, mapping);
        if (lane_mask == get_full_lane_mask(mapping))
            uniform_comparators[uniform_layer.size++] =
                (sortlab_comparator){min.register_index, max.register_index};
        else
            fprintf(stream, "    compare_exchange<%#x>(row, v%u, v%u);\n", lane_mask,
                    min.register_index, max.register_index);
        code_size->statement_count++;
    }
    sl_emit_layer(uniform_layer, stream);
}
