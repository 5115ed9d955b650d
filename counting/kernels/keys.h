/* Digits, and the kernels that read keys. */
#pragma once

#include "counting/kernels/batch.h"
#include "support/isa.h"
#include "support/key_view.h"

/* The digit of one pass: (bucket_index - min_bucket_index) >> shift, which is below `bucket_count`.
 */
typedef struct sl_digit {
    uint64_t min_bucket_index;
    unsigned shift;
    uint32_t bucket_count;
} sl_digit;

/* For keys of up to 4 bytes; 32-bit arithmetic doubles the keys per vector. */
SL_INLINE uint32_t sl_compute_digit_32(const sl_bucket_map *bucket_map, sl_digit digit,
                                       uint32_t key_bits) {
    const uint32_t bucket_index =
        ((key_bits ^ (uint32_t)bucket_map->flip_mask) - (uint32_t)bucket_map->base) &
        (uint32_t)bucket_map->key_mask;
    const uint32_t out_of_range_index = (uint32_t)bucket_map->out_of_range_index;
    return ((bucket_index < out_of_range_index ? bucket_index : out_of_range_index) -
            (uint32_t)digit.min_bucket_index) >>
           digit.shift;
}

typedef struct sl_key_kernels {
    void (*compute_digits)(const sl_key_view *keys, size_t count, sl_digit digit, uint32_t *digits);
    /* Adds the digit counts to `histogram`. */
    void (*accumulate_histogram)(sl_key_view keys, uint64_t count, sl_digit digit,
                                 uint64_t *histogram);
    void (*find_min_max)(sl_key_view keys, uint64_t count, uint64_t *min_index,
                         uint64_t *max_index);
    bool (*is_sorted)(sl_key_view keys, uint64_t count);
} sl_key_kernels;

SL_ISA_DECLARE(const sl_key_kernels, sl_key_kernels);
