/* A strided array of integer keys, read as bucket indices. */
#pragma once

#include "support/bucket_map.h"

typedef struct sl_key_view {
    const sl_bucket_map *bucket_map;
    const char *data;
    size_t stride; /* In bytes. */
} sl_key_view;

static inline uint64_t sl_get_bucket_index(sl_key_view keys, uint64_t index) {
    return sl_map_key_to_bucket(keys.bucket_map, keys.data + index * keys.stride);
}

/* Exponential search in `count` sorted keys: returns the first index from `start` whose bucket
 * index exceeds `bucket_index`, or `count`. The cost is logarithmic in the distance from `start`.
 */
static inline uint64_t sl_find_upper_bound(sl_key_view keys, uint64_t start, uint64_t count,
                                           uint64_t bucket_index) {
    uint64_t step = 1;
    for (; step <= count - start && sl_get_bucket_index(keys, start + step - 1) <= bucket_index;
         step *= 2)
        start += step;
    for (step /= 2; step; step /= 2)
        if (step <= count - start && sl_get_bucket_index(keys, start + step - 1) <= bucket_index)
            start += step;
    return start;
}
