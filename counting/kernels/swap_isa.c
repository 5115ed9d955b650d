/* One thread's part of a parallel American flag pass, batched as in ska_sort.
 *
 * The thread keeps a list of misplaced records in one bucket's range. Each round swaps every listed
 * record with the next misplaced record in its own bucket's range, and drops the entries that
 * received a record of this bucket. A round's swaps are independent, and no branch depends on a
 * single key. */
#include "counting/kernels/swap.h"

#include "counting/kernels/record_moves.h"
#include "support/memory.h"

/* Long enough for the hardware prefetcher; its blocks fit in a 64-bit mask. */
enum { MAX_RESERVATION_RECORDS = 63 * SL_BLOCK_SIZE };

enum { PREFETCH_RECORDS = 2 * SL_BLOCK_SIZE };

/* Only a block wholly inside a range has a valid dirty flag; see sl_swap_pass. */
SL_INLINE bool is_block_in_range(uint64_t block, uint64_t start, uint64_t end) {
    return block * SL_BLOCK_SIZE >= start && (block + 1) * SL_BLOCK_SIZE <= end;
}

/* Accesses all flags of a reservation at once, because other threads write to their cache line. */
static uint64_t fetch_and_clear_dirty_mask(const sl_swap_pass *pass, uint64_t start, uint64_t end) {
    uint64_t dirty_mask = 0;
    for (uint64_t first_block = start / SL_BLOCK_SIZE, block = first_block;
         block * SL_BLOCK_SIZE < end; block++) {
        const bool is_full_block = is_block_in_range(block, start, end);
        dirty_mask |= (uint64_t)(!is_full_block || pass->dirty_blocks[block])
                      << (block - first_block);
        if (is_full_block)
            pass->dirty_blocks[block] = false;
    }
    return dirty_mask;
}

/* Guided self-scheduling: reservations shrink towards the range's end, so that few indices stay
 * reserved by other threads. */
static bool reserve_blocks(const sl_swap_pass *pass, sl_bucket_range *bucket_range,
                           sl_bucket_cursor *cursor) {
    const uint64_t chunk_count = pass->thread_count == 1 ? 1 : 4 * pass->thread_count;
    uint64_t start = __atomic_load_n(&bucket_range->next_unreserved, __ATOMIC_RELAXED), end = 0;
    do {
        if (start >= bucket_range->end || pass->misplaced_limit <= 0)
            return false;
        const uint64_t length =
            sl_min((bucket_range->end - start) / chunk_count, MAX_RESERVATION_RECORDS);
        end = sl_min(sl_round_up(start + length + 1, SL_BLOCK_SIZE), bucket_range->end);
    } while (!__atomic_compare_exchange_n(&bucket_range->next_unreserved, &start, end, true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    const size_t size = pass->request->element_size;
    const bool is_prefetched = start && start == cursor->reservation_end;
    cursor->reservation_start = start;
    cursor->reservation_end = end;
    cursor->pending_block_mask = fetch_and_clear_dirty_mask(pass, start, end);
    if (!is_prefetched && cursor->pending_block_mask % 2)
        for (size_t offset = start * size; offset < sl_min(start + PREFETCH_RECORDS, end) * size;
             offset += SL_CACHE_LINE)
            __builtin_prefetch(pass->request->out.records + offset, 1);
    return true;
}

/* Advances to the next block of `bucket` with a misplaced record. Returns false if there is none.
 */
static bool advance_cursor(const sl_swap_pass *pass, sl_bucket_cursor *cursor, uint32_t bucket) {
    const sl_columns *columns = &pass->request->out;
    while (cursor->pending_block_mask ||
           reserve_blocks(pass, &pass->bucket_ranges[bucket], cursor)) {
        if (!cursor->pending_block_mask)
            continue;
        const uint64_t block = cursor->reservation_start / SL_BLOCK_SIZE +
                               (uint64_t)__builtin_ctzll(cursor->pending_block_mask);
        cursor->pending_block_mask &= cursor->pending_block_mask - 1;
        const uint64_t start = sl_max(block * SL_BLOCK_SIZE, cursor->reservation_start);
        const size_t count = sl_min((block + 1) * SL_BLOCK_SIZE, cursor->reservation_end) - start;
        const sl_key_view keys = {&pass->request->bucket_map,
                                  columns->keys + start * columns->key_stride, columns->key_stride};
        pass->key_kernels->compute_digits(&keys, count, pass->digit, cursor->digits);
        cursor->misplaced_mask = sl_compute_misplaced_mask(cursor->digits, bucket) &
                                 (UINT32_MAX >> (SL_BLOCK_SIZE - count));
        cursor->block_start = start;
        /* The swaps' own prefetches are too sparse where few records are misplaced. */
        if (keys.stride >= 16 && 3 * __builtin_popcount(cursor->misplaced_mask) < 2 * SL_BLOCK_SIZE)
            for (size_t i = 0; i < SL_BLOCK_SIZE; i++)
                __builtin_prefetch(keys.data + (i + 2 * (size_t)PREFETCH_RECORDS) * keys.stride);
        if (cursor->misplaced_mask)
            return true;
    }
    return false;
}

static void mark_misplaced(sl_swap_pass *pass, const sl_bucket_range *bucket_range,
                           uint64_t position) {
    pass->misplaced_limit--;
    const uint64_t block = position / SL_BLOCK_SIZE;
    if (is_block_in_range(block, bucket_range->start, bucket_range->end))
        pass->dirty_blocks[block] = true;
}

SL_INLINE unsigned pop_misplaced(sl_bucket_cursor *cursor) {
    const unsigned offset = (unsigned)__builtin_ctz(cursor->misplaced_mask);
    cursor->misplaced_mask &= cursor->misplaced_mask - 1;
    return offset;
}

SL_INLINE void swap_out_misplaced(size_t width, size_t size, sl_swap_pass *pass,
                                  sl_bucket_cursor *cursors, uint32_t bucket) {
    char *const records = pass->request->out.records;
    const bool has_separate_keys = pass->request->has_separate_keys;
    uint64_t positions[2 * SL_BLOCK_SIZE];
    uint32_t digits[2 * SL_BLOCK_SIZE];
    sl_bucket_cursor *source_cursor = &cursors[bucket];
    for (size_t pending_count = 0;;) {
        while (pending_count <= SL_BLOCK_SIZE &&
               (source_cursor->misplaced_mask || advance_cursor(pass, source_cursor, bucket)))
            for (; source_cursor->misplaced_mask; pending_count++) {
                const unsigned offset = pop_misplaced(source_cursor);
                positions[pending_count] = source_cursor->block_start + offset;
                digits[pending_count] = source_cursor->digits[offset];
                __builtin_prefetch(records + (positions[pending_count] + PREFETCH_RECORDS) * size,
                                   1);
            }
        if (pending_count == 0)
            return;
        /* Compute all swap positions before the swaps; see SL_GROUP_SIZE. */
        uint64_t swap_positions[2 * SL_BLOCK_SIZE];
        for (size_t i = 0; i < pending_count; i++) {
            sl_bucket_cursor *target_cursor = &cursors[digits[i]];
            if (__builtin_expect(!target_cursor->misplaced_mask, 0) &&
                !advance_cursor(pass, target_cursor, digits[i])) {
                mark_misplaced(pass, &pass->bucket_ranges[bucket], positions[i]);
                swap_positions[i] = positions[i];
                digits[i] = bucket;
                continue;
            }
            const unsigned offset = pop_misplaced(target_cursor);
            swap_positions[i] = target_cursor->block_start + offset;
            digits[i] = target_cursor->digits[offset];
            for (size_t line_offset = 0; line_offset < 2 * width; line_offset += SL_CACHE_LINE)
                __builtin_prefetch(
                    records + (swap_positions[i] + PREFETCH_RECORDS) * size + line_offset, 1);
        }
        for (size_t i = 0; has_separate_keys && i < pending_count; i++)
            sl_swap_elements(pass->request->out.keys, pass->request->out.key_stride, positions[i],
                             swap_positions[i]);
        size_t remaining_count = 0;
        for (size_t i = 0; i < pending_count; i++) {
            const uint64_t position = positions[i];
            const uint32_t digit = digits[i];
            sl_swap_records(width, size, records + position * size,
                            records + swap_positions[i] * size);
            positions[remaining_count] = position;
            digits[remaining_count] = digit;
            remaining_count += digit != bucket;
        }
        pending_count = remaining_count;
    }
}

void SL_ISA_NAME(sl_swap_into_buckets)(sl_swap_pass pass, sl_bucket_cursor *cursors,
                                       uint32_t first_bucket) {
    const uint32_t bucket_count = pass.digit.bucket_count;
    memset(cursors, 0, bucket_count * sizeof *cursors);
    for (uint32_t i = 0; i < bucket_count; i++)
        SL_DISPATCH_WIDTH(swap_out_misplaced, pass.request->element_size, &pass, cursors,
                          (first_bucket + i) % bucket_count);
}
