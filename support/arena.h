/* A bump allocator over caller-provided scratch. With `memory` NULL it only accumulates the size,
 * so one function serves both to size the scratch and to lay it out. */
#pragma once

#include "support/arithmetic.h"

#include <stddef.h>

typedef struct sl_arena {
    char *memory; /* Needs no alignment. */
    size_t used_bytes;
} sl_arena;

enum { SL_ARENA_ALIGNMENT = 256 };

/* Returns `bytes` bytes aligned to SL_ARENA_ALIGNMENT, or NULL if the arena has no memory. */
static inline char *sl_arena_allocate(sl_arena *arena, size_t bytes) {
    const size_t start = arena->used_bytes + (0 - (uintptr_t)arena->memory) % SL_ARENA_ALIGNMENT;
    arena->used_bytes += sl_round_up(bytes, SL_ARENA_ALIGNMENT);
    return arena->memory ? arena->memory + start : NULL;
}

/* The scratch size for the allocations so far, including the padding that aligns `memory`. */
static inline size_t sl_arena_get_size(const sl_arena *arena) {
    return arena->used_bytes + SL_ARENA_ALIGNMENT;
}
