/* The stable scatter, one tile of 64 records at a time.
 *
 * With few buckets, a record's rank in its bucket is a population count of the bucket's match mask.
 * A tile with few runs of equal digits is copied run by run. Otherwise each record increments its
 * bucket's counter. */
#include "counting/kernels/scatter.h"

#include "counting/kernels/nontemporal.h"
#include "counting/kernels/tiles.h"
#include "counting/tuning.h"

/* In bytes. It covers at least one batch, whose keys are read before its records move. */
SL_INLINE size_t get_prefetch_distance(size_t size) {
    return (size > SL_MAX_MOVE_WIDTH ? SL_BATCH_SIZE : 2 * SL_BATCH_SIZE) * size;
}

SL_INLINE void prefetch_input(size_t width, size_t size, const char *record) {
    /* The hardware prefetcher suffices for small and for very large records. */
    const size_t bytes = width == SL_ANY_WIDTH ? (size <= SL_MAX_BUFFERED_RECORD_SIZE ? size : 0)
                         : width >= 16         ? 2 * width
                                               : 0;
    for (size_t line_offset = 0; line_offset < bytes; line_offset += SL_CACHE_LINE)
        __builtin_prefetch(record + get_prefetch_distance(size) + line_offset);
}

SL_INLINE void prefetch_output(size_t width, size_t size, const char *destination) {
    for (size_t line_offset = 0; line_offset < 2 * width; line_offset += SL_CACHE_LINE)
        __builtin_prefetch(destination + size + SL_CACHE_LINE + line_offset, 1);
}

/* Writes the pending bytes before `end`, reserving output regions as needed. */
static void flush_buffer(const sl_write_buffer_set *buffers, sl_write_buffer *buffer,
                         const char *end) {
    for (const char *source = buffer->pending_start; source < end;) {
        if (buffer->destination == buffer->destination_end)
            buffers->reserve_destination(buffers, buffer);
        const size_t bytes =
            sl_min((size_t)(end - source), (size_t)(buffer->destination_end - buffer->destination));
        sl_store_bytes_nontemporal(buffer->destination, source, bytes);
        buffer->destination += bytes;
        source += bytes;
    }
    buffer->pending_start = buffer->end - buffers->capacity;
}

/* Writes the complete cache lines, and moves the partial line to the buffer's start. */
SL_INLINE void flush_full_lines(const sl_write_buffer_set *buffers, sl_write_buffer *buffer) {
    char *const start = buffer->pending_start, *const destination = buffer->destination;
    char *const buffer_start = buffer->end - buffers->capacity;
    const size_t partial_line_bytes = (uintptr_t)buffer->cursor % SL_CACHE_LINE;
    const char *const end = buffer->cursor - partial_line_bytes;
    if (((uintptr_t)start | (uintptr_t)destination) % SL_CACHE_LINE == 0 &&
        end - start <= buffer->destination_end - destination) {
        for (size_t offset = 0; start + offset < end; offset += SL_CACHE_LINE)
            sl_store_line_nontemporal(destination + offset, start + offset);
        buffer->destination = destination + (end - start);
    } else {
        flush_buffer(buffers, buffer, end);
    }
    sl_move_bytes(SL_CACHE_LINE, buffer_start, end);
    buffer->cursor = buffer_start + partial_line_bytes;
}

/* Not inlined, to reduce register pressure in the calling loops. */
static __attribute__((noinline)) void flush_full_buffer(const sl_write_buffer_set *buffers,
                                                        sl_write_buffer *buffer) {
    flush_full_lines(buffers, buffer);
}

/* A group of records is at most SL_MAX_GROUP_BYTES, or one record. */
SL_INLINE size_t get_group_size(size_t width) {
    return width == SL_ANY_WIDTH || width > 32 ? 1 : width > 8 ? 4 : SL_GROUP_SIZE;
}

SL_INLINE void scatter_group_direct(size_t group_size, size_t index, size_t width, size_t size,
                                    const char *records, const uint32_t *digits,
                                    uint64_t *positions, char *destination) {
    uint64_t group_positions[SL_GROUP_SIZE];
    SL_FOR_EACH_IN_GROUP(i, group_size)
        group_positions[i] = digits[index + i];
    SL_FOR_EACH_IN_GROUP(i, group_size)
        group_positions[i] = positions[group_positions[i]]++;
    SL_FOR_EACH_IN_GROUP(i, group_size) {
        const char *record = records + (index + i) * size;
        prefetch_input(width, size, record);
        prefetch_output(width, size, destination + group_positions[i] * size);
        sl_move_record(width, size, destination + group_positions[i] * size, record);
    }
}

SL_INLINE void scatter_group_buffered(size_t group_size, size_t index, size_t width, size_t size,
                                      const char *records, const uint32_t *digits,
                                      const sl_write_buffer_set *buffers) {
    sl_write_buffer *group_buffers[SL_GROUP_SIZE];
    SL_FOR_EACH_IN_GROUP(i, group_size) {
        prefetch_input(width, size, records + (index + i) * size);
        group_buffers[i] = &buffers->entries[digits[index + i]];
    }
    char *destinations[SL_GROUP_SIZE];
    bool has_full_buffer = false;
    SL_FOR_EACH_IN_GROUP(i, group_size) {
        destinations[i] = group_buffers[i]->cursor;
        group_buffers[i]->cursor = destinations[i] + size;
        has_full_buffer |= destinations[i] + size >= group_buffers[i]->end;
    }
    SL_FOR_EACH_IN_GROUP(i, group_size)
        sl_move_record(width, size, destinations[i], records + (index + i) * size);
    if (__builtin_expect(!has_full_buffer, 1))
        return;
    /* A mask identifies the full buffers without a second mispredicted branch. */
    sl_write_buffer *indexed_buffers[SL_GROUP_SIZE];
    unsigned overflow_mask = 0;
    SL_FOR_EACH_IN_GROUP(i, group_size) {
        indexed_buffers[i] = group_buffers[i];
        overflow_mask |= (unsigned)((size_t)(group_buffers[i]->end - destinations[i] - 1) < size)
                         << i;
    }
    for (; overflow_mask; overflow_mask &= overflow_mask - 1)
        flush_full_buffer(buffers, indexed_buffers[__builtin_ctz(overflow_mask)]);
}

SL_INLINE void flush_above_threshold(const sl_scatter_target *target, uint32_t bucket,
                                     size_t threshold_bytes) {
    sl_write_buffer *const entries = target->buffers.entries;
    if (entries &&
        entries[bucket].cursor >= entries[bucket].end - target->buffers.capacity + threshold_bytes)
        flush_full_lines(&target->buffers, &entries[bucket]);
}

/* Reserves output in `bucket` for the records of `match_mask`, and returns its end. */
SL_INLINE char *reserve_output(const sl_scatter_target *target, size_t size, uint32_t bucket,
                               uint64_t match_mask) {
    const uint64_t count = (uint64_t)__builtin_popcountll(match_mask);
    return target->buffers.entries
               ? (target->buffers.entries[bucket].cursor += count * size)
               : target->destination + (target->positions[bucket] += count) * size;
}

SL_INLINE char *compute_output_start(char *end, size_t size, uint64_t match_mask) {
    return end - (size_t)__builtin_popcountll(match_mask) * size;
}

SL_INLINE void scatter_by_match_masks(size_t width, size_t size, const char *records,
                                      const uint32_t *digits, const sl_scatter_target *target) {
    const sl_tile tile = sl_pack_tile(digits);
    const uint32_t bucket_count = target->bucket_count;
    uint64_t match_masks[SL_MAX_ISA_MATCH_MASK_BUCKETS];
    char *output_ends[SL_MAX_ISA_MATCH_MASK_BUCKETS];
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        match_masks[bucket] = sl_compute_match_mask(&tile, bucket);
        output_ends[bucket] = reserve_output(target, size, bucket, match_masks[bucket]);
    }
    /* One loop per bucket costs a mispredicted branch each, which few buckets or large records
     * amortize. */
    if (bucket_count <= 3 + size / 16) {
        const bool is_buffered = target->buffers.entries;
        const char *prefetch_cursor = records;
        for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
            char *destination =
                compute_output_start(output_ends[bucket], size, match_masks[bucket]);
            SL_FOR_EACH_BIT(i, match_masks[bucket]) {
                /* Prefetching in address order is much faster than in bucket order. */
                prefetch_input(width, size, prefetch_cursor);
                if (!is_buffered)
                    prefetch_output(width, size, destination + 4 * size);
                sl_move_record(width, size, destination, records + i * size);
                prefetch_cursor += size;
                destination += size;
            }
            /* An early flush overlaps the writes with the reads. */
            flush_above_threshold(target, bucket, SL_MIN_WRITE_BUFFER_BYTES);
        }
        return;
    }
    for (size_t index = 0; index < SL_TILE_SIZE; index += SL_GROUP_SIZE) {
        char *destination[SL_GROUP_SIZE];
        SL_FOR_EACH_IN_GROUP(i, SL_GROUP_SIZE)
            destination[i] = compute_output_start(output_ends[digits[index + i]], size,
                                                  match_masks[digits[index + i]] >> (index + i));
        SL_FOR_EACH_IN_GROUP(i, SL_GROUP_SIZE) {
            prefetch_input(width, size, records + (index + i) * size);
            prefetch_output(width, size, destination[i]);
            sl_move_record(width, size, destination[i], records + (index + i) * size);
        }
    }
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++)
        flush_above_threshold(target, bucket, target->buffers.capacity);
}

static void scatter_run(const char *records, size_t count, uint32_t digit,
                        const sl_scatter_target *target) {
    size_t bytes = count * target->element_size;
    for (size_t offset = 0; target->element_size <= SL_MAX_BUFFERED_RECORD_SIZE && offset < bytes;
         offset += SL_CACHE_LINE)
        __builtin_prefetch(records + get_prefetch_distance(target->element_size) + offset);
    if (!target->buffers.entries) {
        memcpy(target->destination + target->positions[digit] * target->element_size, records,
               bytes);
        target->positions[digit] += count;
        return;
    }
    for (sl_write_buffer *buffer = &target->buffers.entries[digit]; bytes;) {
        const size_t chunk_bytes = sl_min(bytes, (size_t)(buffer->end - buffer->cursor));
        memcpy(buffer->cursor, records, chunk_bytes);
        buffer->cursor += chunk_bytes;
        records += chunk_bytes;
        bytes -= chunk_bytes;
        if (buffer->cursor == buffer->end)
            flush_full_lines(&target->buffers, buffer);
    }
}

static void scatter_runs(const char *records, const uint32_t *digits, uint64_t run_end_mask,
                         const sl_scatter_target *target) {
    size_t run_start = 0;
    SL_FOR_EACH_BIT(run_last, run_end_mask) {
        scatter_run(records + run_start * target->element_size, run_last + 1 - run_start,
                    digits[run_last], target);
        run_start = run_last + 1;
    }
}

SL_INLINE void scatter_by_counters(size_t width, size_t size, const char *records,
                                   const uint32_t *digits, size_t count, sl_scatter_target target) {
    if (target.buffers.entries)
        SL_PROCESS_IN_GROUPS(scatter_group_buffered, get_group_size(width), count, width, size,
                             records, digits, &target.buffers);
    else
        SL_PROCESS_IN_GROUPS(scatter_group_direct, get_group_size(width), count, width, size,
                             records, digits, target.positions, target.destination);
}

static void scatter_tile(const char *records, const uint32_t *digits, size_t count,
                         const sl_scatter_target *target) {
    uint64_t run_end_mask = 0;
    if (count == SL_TILE_SIZE && target->bucket_count <= SL_MAX_ISA_MATCH_MASK_BUCKETS &&
        target->element_size <= SL_MAX_MATCH_MASK_RECORD_SIZE)
        SL_DISPATCH_WIDTH(scatter_by_match_masks, target->element_size, records, digits, target);
    else if (count == SL_TILE_SIZE && (run_end_mask = sl_find_run_ends(digits)))
        scatter_runs(records, digits, run_end_mask, target);
    else
        SL_DISPATCH_WIDTH(scatter_by_counters, target->element_size, records, digits, count,
                          *target);
}

static void scatter_batch(const char *records, const uint32_t *digits, size_t count,
                          const sl_scatter_target *target) {
    if (target->exceeds_cache && target->element_size > SL_MAX_BUFFERED_RECORD_SIZE) {
        for (size_t i = 0; i < count; i++)
            sl_store_bytes_nontemporal(target->destination +
                                           target->positions[digits[i]]++ * target->element_size,
                                       records + i * target->element_size, target->element_size);
        sl_fence_nontemporal_stores();
        return;
    }
    for (size_t index = 0; index < count; index += SL_TILE_SIZE)
        scatter_tile(records + index * target->element_size, digits + index,
                     sl_min(count - index, SL_TILE_SIZE), target);
}

static void drain_buffers(const sl_write_buffer_set *buffers) {
    for (uint32_t i = 0; i < buffers->count; i++)
        flush_buffer(buffers, &buffers->entries[i], buffers->entries[i].cursor);
    sl_fence_nontemporal_stores();
}

const sl_scatter_kernels SL_ISA_NAME(sl_scatter_kernels) = {scatter_batch, drain_buffers};
