/* Single-pass code generation: translates a tile program into one straight-line function, with
 * instruction selection by template and register allocation on the fly.
 *
 * A slot is loaded from the input rows at its first use and stored to the output rows after its
 * last. Software prefetches are distributed evenly among the operations. */
#pragma once

#include "networks/rows/x86/tile_program.h"

/* Runs the network on one full tile of rows of signed keys, and prefetches one tile at each of
 * `next_in` and `next_out`. `out` may equal `in`. `spill_area` is vector-aligned and holds one
 * vector for each wire plus 16. */
typedef void sl_tile_function(void *spill_area, const void *in, void *out, const void *next_in,
                              const void *next_out);

/* A tile is vector_bytes / key_size consecutive rows of `wire_count` keys. */
typedef struct sl_tile_shape {
    uint32_t wire_count, key_size;
    uint32_t vector_bytes; /* 32 for AVX2, 64 for AVX-512. */
} sl_tile_shape;

size_t sl_get_max_code_size(const sl_tile_program *program);

/* Writes an sl_tile_function to `code`, which holds sl_get_max_code_size(program) bytes. Returns
 * false if out of memory. */
bool sl_emit_tile_function(uint8_t *code, const sl_tile_program *program, sl_tile_shape shape);
