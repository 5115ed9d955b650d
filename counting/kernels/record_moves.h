/* Moves and swaps of records whose size is known only at run time, with fixed-width instructions.
 *
 * A record of `width` to 2 * `width` bytes moves as its first and last `width` bytes, which may
 * overlap. So a few specializations cover every size. */
#pragma once

#include "support/arithmetic.h"
#include "support/isa.h"

#include <string.h>

enum { SL_MAX_MOVE_WIDTH = 64, SL_ANY_WIDTH = 0 };

/* At most 32, even with AVX-512: an unaligned 64-byte access always splits a cache line. */
enum { SL_MOVE_VECTOR_BYTES = SL_VECTOR_BYTES == 16 ? 16 : 32 };
typedef char sl_move_vector
    __attribute__((vector_size(SL_MOVE_VECTOR_BYTES), aligned(1), may_alias));

/* Uses vector types, because compilers split a memcpy into 16-byte moves. */
SL_INLINE void sl_move_bytes(size_t width, char *destination, const char *source) {
    if (width >= SL_MOVE_VECTOR_BYTES)
        for (size_t i = 0; i < width; i += SL_MOVE_VECTOR_BYTES)
            *(sl_move_vector *)(destination + i) = *(const sl_move_vector *)(source + i);
    else
        memcpy(destination, source, width);
}

SL_INLINE void sl_move_record(size_t width, size_t size, char *destination, const char *source) {
    if (width == SL_ANY_WIDTH) {
        memcpy(destination, source, size);
        return;
    }
    sl_move_bytes(width, destination, source);
    if (!__builtin_constant_p(size) || size != width)
        sl_move_bytes(width, destination + size - width, source + size - width);
}

SL_INLINE void sl_swap_head_and_tail(size_t width, size_t size, char *a, char *b) {
    char saved_bytes[4][SL_MAX_MOVE_WIDTH];
    const size_t tail_offset = size - width;
    sl_move_bytes(width, saved_bytes[0], a);
    sl_move_bytes(width, saved_bytes[1], a + tail_offset);
    sl_move_bytes(width, saved_bytes[2], b);
    sl_move_bytes(width, saved_bytes[3], b + tail_offset);
    sl_move_bytes(width, b, saved_bytes[0]);
    sl_move_bytes(width, b + tail_offset, saved_bytes[1]);
    sl_move_bytes(width, a, saved_bytes[2]);
    sl_move_bytes(width, a + tail_offset, saved_bytes[3]);
}

SL_INLINE void sl_swap_records(size_t width, size_t size, char *a, char *b) {
    if (width == SL_ANY_WIDTH) {
        width = SL_MAX_MOVE_WIDTH;
        for (; size > 2 * width; size -= width, a += width, b += width)
            sl_swap_head_and_tail(width, width, a, b);
    }
    sl_swap_head_and_tail(width, size, a, b);
}

/* Calls function(width, size, ...) with a constant width, and a constant size where it is small. */
#define SL_DISPATCH_WIDTH(function, size, ...)                                                     \
    ((size) > 128  ? function(SL_ANY_WIDTH, size, __VA_ARGS__)                                     \
     : (size) > 64 ? function(64, size, __VA_ARGS__)                                               \
     : (size) > 32 ? function(32, size, __VA_ARGS__)                                               \
     : (size) > 16 ? function(16, size, __VA_ARGS__)                                               \
     : (size) > 8  ? function(8, size, __VA_ARGS__)                                                \
     : (size) == 8 ? function(8, 8, __VA_ARGS__)                                                   \
     : (size) > 4  ? function(4, size, __VA_ARGS__)                                                \
     : (size) == 4 ? function(4, 4, __VA_ARGS__)                                                   \
     : (size) > 1  ? function(2, size, __VA_ARGS__)                                                \
                   : function(1, 1, __VA_ARGS__))

/* Dispatches on the width per swap; keys do not justify a specialized loop. */
static inline void sl_swap_elements(char *array, size_t size, uint64_t a, uint64_t b) {
    SL_DISPATCH_WIDTH(sl_swap_records, size, array + a * size, array + b * size);
}
