/* A just-in-time compiler from a fixed network to x86-64 machine code. The interpreter does two
 * loads and two stores for each comparator; compiled code keeps most operands in registers.
 *
 * tile_program.h builds and schedules the operations. emitter.h translates them, using
 * register_allocator.h and encoder.h. */
#pragma once

#include "networks/rows/x86/emitter.h"
#include "sortlab/network.h"
#include "support/isa.h"

/* Code for more comparators exceeds the L2 cache. The depth bounds the scheduler's recursion. */
enum { SL_MAX_COMPILED_COMPARATORS = 1 << 15, SL_MAX_COMPILED_DEPTH = 1 << 11 };

typedef struct sl_compiled_network {
    sl_tile_function *run_tile;
    size_t code_size; /* The size of the mapping at `run_tile`. */
} sl_compiled_network;

/* The result's `run_tile` is NULL if `isa_level` is baseline or has no vector minimum for
 * `key_size`, a row has fewer than 16 bytes, `network` exceeds a limit above, or memory cannot be
 * allocated or made executable. */
sl_compiled_network sl_compile_network(const sortlab_network *network, unsigned key_size,
                                       sl_isa isa_level);
void sl_compiled_network_free(sl_compiled_network *compiled);
