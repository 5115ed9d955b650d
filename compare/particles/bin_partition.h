/* The per-bin sort of the old TPT3 algorithm (Galyuzov, section 4.12), for the CPU and the GPU:
 * recursive two-way partitioning that bisects the key range. */
#pragma once

#include "compare/particles/bins.h"

SL_INLINE void sl_swap_bin_records(const sl_bins *bins, uint32_t first, uint32_t second) {
    char *a = sl_get_bin_record(bins, first), *b = sl_get_bin_record(bins, second);
#ifdef __CUDA_ARCH__
    for (uint32_t i = 0; i < bins->record_size / 4; i++) {
        const uint32_t word = ((uint32_t *)a)[i];
        ((uint32_t *)a)[i] = ((uint32_t *)b)[i];
        ((uint32_t *)b)[i] = word;
    }
#else
    uint32_t offset = 0;
    for (uint64_t word; offset + sizeof word <= bins->record_size;
         offset += (uint32_t)sizeof word) {
        memcpy(&word, a + offset, sizeof word);
        memcpy(a + offset, b + offset, sizeof word);
        memcpy(b + offset, &word, sizeof word);
    }
    for (; offset < bins->record_size; offset++) {
        const char byte = a[offset];
        a[offset] = b[offset];
        b[offset] = byte;
    }
#endif
}

/* Partitions [start, end) so that bucket indices below `pivot` come first, and returns the index of
 * the boundary. One scan lists the indices of both classes, from opposite ends of bins->indices.
 * Then the last record below `pivot` is swapped with the first other record, for as long as that
 * pair is out of order. */
SL_INLINE uint32_t sl_partition_bin_range(const sl_bins *bins, uint32_t start, uint32_t end,
                                          uint32_t pivot) {
    uint32_t front = start, back = end;
    for (uint32_t i = start; i < end; i++)
        bins->indices[sl_read_bucket_index(bins->key_reader, sl_get_bin_record(bins, i)) < pivot
                          ? front++
                          : --back] = i;
    for (uint32_t last = front, first = end; last > start && first > front; last--, first--) {
        if (bins->indices[last - 1] < bins->indices[first - 1])
            break;
        sl_swap_bin_records(bins, bins->indices[last - 1], bins->indices[first - 1]);
    }
    return front;
}

/* Sorts `bin` and stores its histogram in its counters. An odd key range splits with the smaller
 * half first: 5 keys as 2 + 3. */
SL_INLINE void sl_sort_bin_by_partitioning(const sl_bins *bins, uint32_t bin) {
    /* 8 levels suffice for 128 keys. */
    struct {
        uint32_t end, end_key;
    } range_stack[8] = {{sl_get_bin_start(bins, bin + 1), bins->key_count}};
    uint32_t start = sl_get_bin_start(bins, bin);
    for (uint32_t key = 0, depth = 0; key < bins->key_count; key++, depth--) {
        for (; range_stack[depth].end_key - key > 1; depth++) {
            range_stack[depth + 1].end_key = key + (range_stack[depth].end_key - key) / 2;
            range_stack[depth + 1].end = sl_partition_bin_range(bins, start, range_stack[depth].end,
                                                                range_stack[depth + 1].end_key);
        }
        *sl_get_bin_counter(bins, key, bin) = range_stack[depth].end - start;
        start = range_stack[depth].end;
    }
}
