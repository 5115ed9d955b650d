/* The kernel of the serial in-place partition sort. */
#pragma once

#include "counting/kernels/keys.h"

typedef struct sl_partition {
    const sl_key_kernels *key_kernels;
    sl_key_view keys;
    sl_digit digit; /* At most SL_MAX_MATCH_MASK_BUCKETS buckets. */
    char *records, *separate_keys;
    size_t record_size, count;
    uint8_t *digits; /* Vector-aligned scratch: `count` bytes, rounded up to a tile. */
} sl_partition;

/* Sorts by the digit in place, on one thread. Writes each bucket's start, and the end. */
typedef void sl_partition_kernel(const sl_partition *partition, uint64_t *bucket_starts);

SL_ISA_DECLARE(sl_partition_kernel, sl_partition_by_tiles);
