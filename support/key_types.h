/* The size, signedness and range of each sortlab_key_type, and unaligned key loads. */
#pragma once

#include "sortlab/records.h"
#include "support/linkage.h"

#include <string.h>

SL_INLINE unsigned sl_get_key_size(sortlab_key_type type) {
    return 1U << (((unsigned)type - 1) / 2);
}
static inline sortlab_key_type sl_get_unsigned_key_type(unsigned size) {
    return size == 1   ? SORTLAB_KEY_U8
           : size == 2 ? SORTLAB_KEY_U16
           : size == 4 ? SORTLAB_KEY_U32
                       : SORTLAB_KEY_U64;
}
SL_INLINE bool sl_is_key_signed(sortlab_key_type type) {
    return (unsigned)type % 2 == 1;
}

/* Loads `size` bytes from the unaligned address `key`, and zero-extends them. */
SL_INLINE uint64_t sl_load_key_bits(const void *key, unsigned size) {
    uint8_t bits_8;
    uint16_t bits_16;
    uint32_t bits_32;
    uint64_t bits_64;
    switch (size) {
    case 1:
        return memcpy(&bits_8, key, 1), bits_8;
    case 2:
        return memcpy(&bits_16, key, 2), bits_16;
    case 4:
        return memcpy(&bits_32, key, 4), bits_32;
    default:
        return memcpy(&bits_64, key, 8), bits_64;
    }
}

SL_INLINE sortlab_key_range sl_get_full_key_range(sortlab_key_type type) {
    const uint64_t mask = UINT64_MAX >> (64 - 8 * sl_get_key_size(type));
    const uint64_t max = sl_is_key_signed(type) ? mask >> 1 : mask;
    const sortlab_key_range range = {(int64_t)(max - mask), (int64_t)max};
    return range;
}
