/* Emits a network's layers as calls to comparators.cuh, for a row distributed over the lanes of a
 * warp. The comparators of a layer that connect the same two registers become one statement,
 * whatever their lanes, so a regular network needs about one statement per register and layer. */
#pragma once

#include "sortlab/network.h"

#include <stdio.h>

typedef struct sl_lane_mapping {
    uint32_t wire_count, lane_count, register_count;
    /* Striped: consecutive wires are in consecutive lanes. Blocked: in consecutive registers. */
    bool is_striped;
} sl_lane_mapping;

enum { SL_GPU_WARP_THREADS = 32, SL_GPU_MAX_REGISTER_WIRES = 1024 };

/* The size of the code that each thread executes. */
typedef struct sl_code_size {
    size_t statement_count;
    size_t shuffle_count; /* Statements that read a value from another lane. */
} sl_code_size;

/* Writes the statements of `layer` to `stream`, and adds their number to `code_size`. */
void sl_emit_warp_layer(sortlab_layer layer, sl_lane_mapping mapping, sl_code_size *code_size,
                        FILE *stream);
