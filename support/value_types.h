/* An order-preserving bijection from each value type, in either sort direction, to signed integer
 * keys of the same width. Kernels then need only one comparison, and preserve every bit pattern. */
#pragma once

#include "sortlab/status.h"
#include "sortlab/values.h"
#include "support/linkage.h"

#include <stdbool.h>
#include <stdint.h>

enum { SL_VALUE_TYPE_COUNT = SORTLAB_DOUBLE + 1 };

SL_EXTERN const char *const sl_value_type_names[SL_VALUE_TYPE_COUNT + 1]; /* Ends with NULL. */

SL_EXTERN sortlab_status sl_validate_value_type(sortlab_value_type type, sortlab_error *error);

typedef struct sl_value_traits {
    unsigned size;
    bool is_signed;
    unsigned mantissa_bits; /* 0 for an integer. */
} sl_value_traits;

SL_EXTERN sl_value_traits sl_get_value_traits(sortlab_value_type type);

/* key = (y < 0 ? y ^ negative_flip_mask : y) - bias, where y = value bits ^ flip_mask. For
 * floating-point types, `negative_flip_mask` reverses the order of the negative values, and `bias`
 * wraps the negative NaNs around to the largest keys. */
typedef struct sl_key_map {
    uint64_t flip_mask, negative_flip_mask, bias;
} sl_key_map;

SL_EXTERN sl_key_map sl_get_key_map(sortlab_value_type type, bool largest_first);

/* Integer types that may alias any value type. A GPU emits aligned loads only for typed
 * accesses. */
typedef uint16_t sl_bits16 __attribute__((may_alias));
typedef uint32_t sl_bits32 __attribute__((may_alias));
typedef uint64_t sl_bits64 __attribute__((may_alias));

SL_INLINE int64_t sl_sign_extend(uint64_t bits, unsigned size) {
    return size == 1   ? (int8_t)bits
           : size == 2 ? (int16_t)bits
           : size == 4 ? (int32_t)bits
                       : (int64_t)bits;
}

SL_INLINE uint64_t sl_flip_if_negative(uint64_t bits, unsigned size, sl_key_map map) {
    return sl_sign_extend(bits, size) < 0 ? bits ^ map.negative_flip_mask : bits;
}

/* Loads the aligned `size`-byte value at `value` as a key. sl_store_key is the inverse. */
SL_INLINE int64_t sl_load_key(const void *value, unsigned size, sl_key_map map) {
    const uint64_t bits = size == 1   ? *(const uint8_t *)value
                          : size == 2 ? *(const sl_bits16 *)value
                          : size == 4 ? *(const sl_bits32 *)value
                                      : *(const sl_bits64 *)value;
    return sl_sign_extend(sl_flip_if_negative(bits ^ map.flip_mask, size, map) - map.bias, size);
}

SL_INLINE void sl_store_key(void *value, unsigned size, sl_key_map map, int64_t key) {
    const uint64_t bits = sl_flip_if_negative((uint64_t)key + map.bias, size, map) ^ map.flip_mask;
    if (size == 1)
        *(uint8_t *)value = (uint8_t)bits;
    else if (size == 2)
        *(sl_bits16 *)value = (uint16_t)bits;
    else if (size == 4)
        *(sl_bits32 *)value = (uint32_t)bits;
    else
        *(sl_bits64 *)value = bits;
}
