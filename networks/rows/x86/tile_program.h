/* The compiler's intermediate representation: straight-line code that transposes a tile, applies
 * the network, and transposes back. Each operation updates two slots. A slot is a virtual vector
 * register.
 *
 * Each block of `block_width` slots covers that many columns; the last block overlaps the previous
 * one. On entry and on exit, slot i of a block holds those columns of rows i, i + block_width, ...,
 * one row in each 16-byte chunk. */
#pragma once

#include "sortlab/network.h"

#define SL_NO_OP_INDEX UINT32_MAX

typedef enum sl_tile_op_kind {
    SL_TILE_OP_COMPARE,    /* The first slot gets the minimum, the second the maximum. */
    SL_TILE_OP_INTERLEAVE, /* The first gets the interleaved low halves, the second the high. */
    SL_TILE_OP_COPY        /* Copies the first slot to the second. */
} sl_tile_op_kind;

typedef struct sl_tile_op {
    sl_tile_op_kind kind;
    uint32_t slots[2];
    uint32_t next_use[2]; /* The next operation on each slot, or SL_NO_OP_INDEX. */
} sl_tile_op;

typedef struct sl_tile_program {
    sl_tile_op *ops; /* Scheduled to keep the working set of slots small. */
    uint32_t op_count;
    uint32_t *first_use; /* The index of the first operation on each slot. */
    uint32_t slot_count;
} sl_tile_program;

/* `network` must be fixed and have at least `block_width` wires. Returns false if out of memory.
 * Free `program` in either case. */
bool sl_build_tile_program(sl_tile_program *program, const sortlab_network *network,
                           uint32_t block_width);
void sl_tile_program_free(sl_tile_program *program);
