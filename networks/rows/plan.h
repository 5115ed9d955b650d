/* The CPU executor, vectorized across rows. A tile of rows is transposed so that a vector holds one
 * wire of every row, and a comparator is a minimum and a maximum of two vectors. */
#pragma once

#include "networks/rows/x86/compile.h"
#include "sortlab/rows.h"
#include "support/isa.h"
#include "support/value_types.h"

/* Processes the rows in [first_row, end_row). `scratch` is aligned to a cache line. */
typedef void sl_rows_kernel(const sortlab_rows_plan *plan, const sortlab_rows *rows,
                            uint64_t first_row, uint64_t end_row, void *scratch);

/* The first handles a fixed network without payloads or step counts; the second handles any
 * plan. */
SL_ISA_DECLARE(sl_rows_kernel, sl_run_rows_values_only);
SL_ISA_DECLARE(sl_rows_kernel, sl_run_rows_general);

/* A kernel needs (wires + SL_PADDING_WIRES) * SL_SCRATCH_VECTORS_PER_WIRE vectors of scratch. */
enum { SL_SCRATCH_VECTORS_PER_WIRE = 5, SL_PADDING_WIRES = 16, SL_MAX_VECTOR_BYTES = 64 };

struct sortlab_rows_plan {
    sortlab_network network;
    sortlab_rows_spec spec;
    sl_rows_kernel *run_kernel;
    sl_compiled_network compiled; /* If its run_tile is NULL, the kernel interprets `network`. */
};
