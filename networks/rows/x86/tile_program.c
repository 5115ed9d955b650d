/* Builds a tile program, schedules it by depth-first search, and computes next-use information for
 * the register allocator. */
#include "networks/rows/x86/tile_program.h"

#include "support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static void append_op(sl_tile_program *program, sl_tile_op_kind kind, uint32_t first_slot,
                      uint32_t second_slot) {
    program->ops[program->op_count++] = (sl_tile_op){kind, {first_slot, second_slot}, {0}};
}

static void append_transpose_ops(sl_tile_program *program, uint32_t block_width) {
    for (uint32_t distance = block_width / 2; distance; distance /= 2)
        for (uint32_t slot = 0; slot < program->slot_count; slot++)
            if (!(slot & distance))
                append_op(program, SL_TILE_OP_INTERLEAVE, slot, slot + distance);
}

static void append_network_ops(sl_tile_program *program, const sortlab_network *network,
                               uint32_t block_width) {
    /* The first `overlap` columns of the last block duplicate columns of the previous block. The
     * comparators use the previous block's slots, which are copied afterwards. */
    const uint32_t overlap = program->slot_count - network->wires,
                   last_block_start = program->slot_count - block_width;
    append_transpose_ops(program, block_width);
    for (size_t step = 0; step < network->depth; step++)
        for (size_t i = 0; i < network->layers[step].size; i++) {
            const sortlab_comparator comparator = network->layers[step].comparators[i];
            append_op(program, SL_TILE_OP_COMPARE,
                      comparator.min + (comparator.min < last_block_start ? 0 : overlap),
                      comparator.max + (comparator.max < last_block_start ? 0 : overlap));
        }
    for (uint32_t slot = last_block_start; slot < last_block_start + overlap; slot++)
        append_op(program, SL_TILE_OP_COPY, slot - overlap, slot);
    append_transpose_ops(program, block_width);
}

static void compute_next_uses(sl_tile_program *program) {
    memset(program->first_use, 0xFF, program->slot_count * sizeof *program->first_use);
    for (uint32_t index = program->op_count; index-- > 0;)
        for (int i = 0; i < 2; i++) {
            sl_tile_op *op = &program->ops[index];
            op->next_use[i] = program->first_use[op->slots[i]];
            program->first_use[op->slots[i]] = index;
        }
}

/* Topological sort by reverse postorder: prepends operation `index` at `*front` after all that
 * depend on it. This order completes one subnetwork before it starts the next, which reduces
 * spills. */
static void schedule_depth_first(const sl_tile_op *ops, uint32_t index, bool *visited,
                                 sl_tile_op **front) {
    if (index == SL_NO_OP_INDEX || visited[index])
        return;
    visited[index] = true;
    schedule_depth_first(ops, ops[index].next_use[0], visited, front);
    schedule_depth_first(ops, ops[index].next_use[1], visited, front);
    *--*front = ops[index];
}

bool sl_build_tile_program(sl_tile_program *program, const sortlab_network *network,
                           uint32_t block_width) {
    const uint32_t slot_count = (uint32_t)sl_round_up(network->wires, block_width);
    const size_t capacity = network->size + (size_t)slot_count * sl_get_bit_length(block_width);
    *program = (sl_tile_program){calloc(capacity, sizeof(sl_tile_op)), 0,
                                 calloc(slot_count, sizeof(uint32_t)), slot_count};
    sl_tile_op *scheduled_ops = calloc(capacity, sizeof *scheduled_ops);
    bool *visited = calloc(capacity, sizeof *visited);
    const bool succeeded = program->ops && program->first_use && scheduled_ops && visited;
    if (succeeded) {
        append_network_ops(program, network, block_width);
        compute_next_uses(program);
        sl_tile_op *front = scheduled_ops + program->op_count;
        for (uint32_t slot = 0; slot < slot_count; slot++)
            schedule_depth_first(program->ops, program->first_use[slot], visited, &front);
        memcpy(program->ops, scheduled_ops, program->op_count * sizeof *scheduled_ops);
        compute_next_uses(program);
    }
    free(scheduled_ops);
    free(visited);
    return succeeded;
}

void sl_tile_program_free(sl_tile_program *program) {
    free(program->ops);
    free(program->first_use);
}
