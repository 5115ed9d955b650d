/* Integer arithmetic on counts and sizes. */
#pragma once

#include "support/linkage.h"

#include <stdint.h>

#define SL_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

SL_INLINE uint64_t sl_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}
SL_INLINE uint64_t sl_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}
SL_INLINE uint64_t sl_divide_up(uint64_t a, uint64_t b) {
    return a / b + (a % b != 0);
}
SL_INLINE uint64_t sl_round_up(uint64_t a, uint64_t b) {
    return sl_divide_up(a, b) * b;
}

/* The number of significant bits in `value`; 0 for 0. */
static inline unsigned sl_get_bit_length(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* The first index of part `part`, when `count` items are split into `part_count` contiguous parts
 * whose sizes differ by at most one. */
SL_INLINE uint64_t sl_get_part_start(uint64_t count, uint64_t part_count, uint64_t part) {
    return count / part_count * part + sl_min(part, count % part_count);
}
