/* The kernel of an in-place swap pass. */
#pragma once

#include "counting/kernels/keys.h"
#include "counting/request.h"

/* Records per block, the unit of dirty tracking: one bit each in a 32-bit mask. */
enum { SL_BLOCK_SIZE = 32 };

/* Bit i is set if digits[i] != bucket. Reads SL_BLOCK_SIZE digits. */
SL_INLINE uint32_t sl_compute_misplaced_mask(const uint32_t *digits, uint32_t bucket) {
    uint32_t misplaced_mask = 0;
    for (uint32_t i = 0; i < SL_BLOCK_SIZE; i++)
        misplaced_mask |= (uint32_t)(digits[i] != bucket) << i;
    return misplaced_mask;
}

/* One bucket's index range. Threads reserve blocks atomically from `next_unreserved`. */
typedef struct sl_bucket_range {
    _Alignas(64) uint64_t next_unreserved;
    uint64_t start, end;
} sl_bucket_range;

/* One thread's reservation in a bucket's range, and the state of its current block. */
typedef struct sl_bucket_cursor {
    uint64_t reservation_start, reservation_end;
    uint64_t pending_block_mask; /* Dirty blocks of the reservation not yet read. */
    uint64_t block_start;
    uint32_t misplaced_mask;
    uint32_t digits[SL_BLOCK_SIZE];
} sl_bucket_cursor;

typedef struct sl_swap_pass {
    const sl_request *request; /* The pass permutes request->out. */
    const sl_key_kernels *key_kernels;
    sl_digit digit;
    sl_bucket_range *bucket_ranges;
    /* One flag per block: it may hold a misplaced record. A block that spans two buckets' ranges is
     * always read, and its flag is unused. */
    uint8_t *dirty_blocks;
    unsigned thread_count;
    /* A thread that has left this many records misplaced reserves no more blocks. */
    int64_t misplaced_limit;
} sl_swap_pass;

/* One thread's part of a swap pass. A record stays misplaced, and its block dirty, if the thread
 * can reserve no index in its bucket's range. */
typedef void sl_swap_kernel(sl_swap_pass pass, sl_bucket_cursor *cursors, uint32_t first_bucket);

SL_ISA_DECLARE(sl_swap_kernel, sl_swap_into_buckets);
