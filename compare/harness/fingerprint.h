/* Single-pass output verification, on the CPU or the GPU. A fingerprint consists of weighted sums
 * of record hashes: a missing, duplicated or modified record changes them, except with probability
 * near 2^-64. */
#pragma once

#include "support/bucket_map.h"
#include "support/random.h"

typedef struct sl_record_layout {
    size_t size, key_offset;
    sl_bucket_map bucket_map;
    /* The key is a float or a double, ordered by sl_map_float_to_unsigned. */
    bool is_floating_point;
    uint64_t row_length; /* If nonzero, each row of this many records is sorted independently. */
} sl_record_layout;

typedef struct sl_fingerprint {
    uint64_t multiset_hash; /* Invariant under permutations within a row. */
    uint64_t sequence_hash; /* Depends on the index of every record. */
    uint64_t descent_count; /* The number of adjacent pairs within a row that are out of order. */
} sl_fingerprint;

/* An order-preserving map from the bits of a `size`-byte IEEE 754 value to an unsigned integer. */
SL_INLINE uint64_t sl_map_float_to_unsigned(uint64_t bits, unsigned size) {
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    return bits ^ (sign | ((sign - 1) & (0 - (uint64_t)((bits & sign) != 0))));
}

SL_INLINE uint64_t sl_get_record_bucket_index(const sl_record_layout *layout, const char *record) {
    const unsigned key_size = layout->bucket_map.key_size;
    const uint64_t bits = sl_load_key_bits(record + layout->key_offset, key_size);
    return sl_map_bits_to_bucket(&layout->bucket_map, layout->is_floating_point
                                                          ? sl_map_float_to_unsigned(bits, key_size)
                                                          : bits);
}

SL_INLINE uint64_t sl_hash_record(const char *record, size_t size) {
    uint64_t hash = 0;
    size_t offset = 0;
    /* Each iteration is a bijection of `hash`, so changing one word always changes the result. */
    for (; offset + 8 <= size; offset += 8)
        hash = ((hash << 29 | hash >> 35) ^ sl_load_key_bits(record + offset, 8)) * SL_GOLDEN_RATIO;
    uint64_t tail = 0;
    if (offset + 4 <= size) {
        tail = sl_load_key_bits(record + offset, 4);
        offset += 4;
    }
    for (; offset < size; offset++)
        tail = tail << 8 | (uint8_t)record[offset];
    return sl_mix_bits((hash ^ tail) + SL_GOLDEN_RATIO);
}

/* Weights are odd, so multiplying by one is a bijection modulo 2^64. */
SL_INLINE uint64_t sl_get_index_weight(uint64_t index) {
    return 2 * index + 1;
}

/* Accumulates the records with indices in [start, end) into `fingerprint`. */
SL_INLINE void sl_fingerprint_add_records(sl_fingerprint *fingerprint,
                                          const sl_record_layout *layout, const char *records,
                                          uint64_t start, uint64_t end) {
    const uint64_t row_length = layout->row_length ? layout->row_length : UINT64_MAX;
    uint64_t row = layout->row_length ? start / row_length : 0, column = start - row * row_length;
    uint64_t previous_bucket_index =
        column ? sl_get_record_bucket_index(layout, records + (start - 1) * layout->size) : 0;
    for (uint64_t i = start; i < end; i++) {
        const char *record = records + i * layout->size;
#ifndef __CUDA_ARCH__
        __builtin_prefetch(record + 2048);
#endif
        const uint64_t hash = sl_hash_record(record, layout->size),
                       bucket_index = sl_get_record_bucket_index(layout, record);
        fingerprint->multiset_hash += hash * sl_get_index_weight(row);
        fingerprint->sequence_hash += hash * sl_get_index_weight(i);
        fingerprint->descent_count += bucket_index < previous_bucket_index;
        previous_bucket_index = bucket_index;
        if (++column == row_length) {
            previous_bucket_index = column = 0;
            row++;
        }
    }
}

SL_EXTERN sl_fingerprint sl_compute_fingerprint_on_cpu(const sl_record_layout *layout,
                                                       const char *records, uint64_t count);

/* Enqueues a kernel on the default stream. `records` and `fingerprint` are device pointers. Returns
 * a cudaError_t. */
SL_EXTERN int sl_compute_fingerprint_on_gpu(const sl_record_layout *layout, const char *records,
                                            uint64_t count, sl_fingerprint *fingerprint);
