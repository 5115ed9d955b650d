/* Maps keys to bucket indices. The first key in sort order has bucket index 0, for every key type
 * and direction. All keys outside the range map to one index just past the last bucket, so that no
 * key can index out of bounds. */
#pragma once

#include "support/arithmetic.h"
#include "support/key_types.h"

/* Arithmetic modulo 2^(8 * key_size) lets one formula handle signed and unsigned keys:
 *   bucket index = ((key bits ^ flip_mask) - base) & key_mask */
typedef struct sl_bucket_map {
    uint64_t flip_mask, base, key_mask;
    uint64_t last_index; /* The bucket index of the last key in the range. */
    /* last_index + 1, or last_index if the range covers the whole key type. */
    uint64_t out_of_range_index;
    unsigned key_size;
} sl_bucket_map;

SL_INLINE uint64_t sl_map_bits_to_bucket(const sl_bucket_map *bucket_map, uint64_t bits) {
    return sl_min(((bits ^ bucket_map->flip_mask) - bucket_map->base) & bucket_map->key_mask,
                  bucket_map->out_of_range_index);
}

SL_INLINE uint64_t sl_map_key_to_bucket(const sl_bucket_map *bucket_map, const void *key) {
    return sl_map_bits_to_bucket(bucket_map, sl_load_key_bits(key, bucket_map->key_size));
}

SL_INLINE sl_bucket_map sl_create_bucket_map(sortlab_key_type type, sortlab_key_range range,
                                             bool descending) {
    sl_bucket_map bucket_map;
    bucket_map.key_size = sl_get_key_size(type);
    bucket_map.key_mask = UINT64_MAX >> (64 - 8 * bucket_map.key_size);
    bucket_map.flip_mask = descending ? UINT64_MAX : 0;
    bucket_map.base = descending ? ~(uint64_t)range.max : (uint64_t)range.min;
    bucket_map.last_index = (uint64_t)range.max - (uint64_t)range.min;
    bucket_map.out_of_range_index =
        bucket_map.last_index + (bucket_map.last_index < bucket_map.key_mask);
    return bucket_map;
}

/* The inverse of the ascending bucket map over the full range of `type`. */
SL_INLINE int64_t sl_map_full_range_bucket_to_key(sortlab_key_type type, uint64_t bucket_index) {
    return (int64_t)((uint64_t)sl_get_full_key_range(type).min + bucket_index);
}
