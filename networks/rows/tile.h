/* SIMD transposition between a tile of rows and one vector of keys for each wire, for *_isa.c
 * files. `key_size`, in bytes, is a compile-time constant wherever these functions are inlined. */
#pragma once

#include "networks/rows/plan.h"
#include "support/arithmetic.h"
#include "support/memory.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define VECTOR_TYPE(type) type __attribute__((vector_size(SL_VECTOR_BYTES)))
typedef long long vector __attribute__((vector_size(SL_VECTOR_BYTES), may_alias));

/* Shuffles are cheap only within a 16-byte chunk of a vector. Each chunk is therefore loaded from a
 * different row, and one square block of keys is transposed in each chunk position. */
enum { CHUNK_BYTES = 16, CHUNKS_PER_VECTOR = SL_VECTOR_BYTES / CHUNK_BYTES };

#define DISPATCH_KEY_SIZE(key_size, apply, ...)                                                    \
    ((key_size) == 1   ? (vector)apply(8, __VA_ARGS__)                                             \
     : (key_size) == 2 ? (vector)apply(16, __VA_ARGS__)                                            \
     : (key_size) == 4 ? (vector)apply(32, __VA_ARGS__)                                            \
                       : (vector)apply(64, __VA_ARGS__))
#define APPLY_SIGNED(bits, a, op, b)                                                               \
    ((VECTOR_TYPE(int##bits##_t))(a)op(VECTOR_TYPE(int##bits##_t))(b))
#define APPLY_UNSIGNED(bits, a, op, b)                                                             \
    ((VECTOR_TYPE(uint##bits##_t))(a)op(VECTOR_TYPE(uint##bits##_t))(b))
#define BROADCAST_BITS(bits, value) ((VECTOR_TYPE(uint##bits##_t)){0} + (uint##bits##_t)(value))

SL_INLINE vector compare_greater(vector a, vector b, unsigned key_size) {
    return DISPATCH_KEY_SIZE(key_size, APPLY_SIGNED, a, >, b);
}
SL_INLINE vector subtract_lanes(vector a, vector b, unsigned key_size) {
    return DISPATCH_KEY_SIZE(key_size, APPLY_UNSIGNED, a, -, b);
}
SL_INLINE vector broadcast_value(uint64_t value, unsigned key_size) {
    return DISPATCH_KEY_SIZE(key_size, BROADCAST_BITS, value);
}

SL_INLINE void swap_masked(vector mask, vector *a, vector *b) {
    const vector first = *a, second = *b, difference = (first ^ second) & mask;
    *a = first ^ difference;
    *b = second ^ difference;
}

#if SL_VECTOR_BYTES == 64
#define UNPACK_HALVES(bits, half, a, b) _mm512_unpack##half##_epi##bits(a, b)
#elif SL_VECTOR_BYTES == 32
#define UNPACK_HALVES(bits, half, a, b) _mm256_unpack##half##_epi##bits(a, b)
#else
#define UNPACK_HALVES(bits, half, a, b) _mm_unpack##half##_epi##bits(a, b)
#endif

/* Within each chunk, interleaves the low or the high halves of `a` and `b`. */
SL_INLINE vector interleave_halves(vector a, vector b, bool high, unsigned key_size) {
#ifdef __x86_64__
    return high ? DISPATCH_KEY_SIZE(key_size, UNPACK_HALVES, hi, a, b)
                : DISPATCH_KEY_SIZE(key_size, UNPACK_HALVES, lo, a, b);
#else
    vector interleaved;
    for (unsigned i = 0; i < CHUNK_BYTES / key_size; i++)
        memcpy((char *)&interleaved + i * key_size,
               (char *)(i % 2 ? &b : &a) + high * CHUNK_BYTES / 2 + i / 2 * key_size, key_size);
    return interleaved;
#endif
}

SL_INLINE vector load_strided_chunks(const char *address, size_t stride) {
#if SL_VECTOR_BYTES == 64
    const __m256i low =
        _mm256_loadu2_m128i((const void *)(address + stride), (const void *)address);
    const __m256i high = _mm256_loadu2_m128i((const void *)(address + 3 * stride),
                                             (const void *)(address + 2 * stride));
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#elif SL_VECTOR_BYTES == 32
    return _mm256_loadu2_m128i((const void *)(address + stride), (const void *)address);
#else
    (void)stride;
    vector chunk;
    memcpy(&chunk, address, CHUNK_BYTES);
    return chunk;
#endif
}

SL_INLINE void store_chunk(char *address, vector source, size_t chunk_index) {
    typedef long long chunk_vector __attribute__((vector_size(CHUNK_BYTES)));
    const chunk_vector chunk = {source[2 * chunk_index], source[2 * chunk_index + 1]};
    memcpy(address, &chunk, CHUNK_BYTES);
}

SL_INLINE void transpose_block(vector *block, unsigned key_size) {
    const unsigned block_width = CHUNK_BYTES / key_size;
#pragma GCC unroll 4
    for (unsigned round = 1; round < block_width; round *= 2) {
        vector interleaved[CHUNK_BYTES];
#pragma GCC unroll 16
        for (unsigned i = 0; i < block_width; i++)
            interleaved[i] =
                interleave_halves(block[i / 2], block[i / 2 + block_width / 2], i % 2, key_size);
#pragma GCC unroll 16
        for (unsigned i = 0; i < block_width; i++)
            block[i] = interleaved[i];
    }
}

/* The row length, and the fields of an sl_key_map broadcast to vectors. */
typedef struct tile_format {
    size_t wire_count;
    bool is_float;
    vector flip_mask, negative_flip_mask, bias;
} tile_format;

SL_INLINE tile_format make_tile_format(uint32_t wire_count, sl_key_map key_map, unsigned key_size) {
    return (tile_format){wire_count, key_map.negative_flip_mask != 0,
                         broadcast_value(key_map.flip_mask, key_size),
                         broadcast_value(key_map.negative_flip_mask, key_size),
                         broadcast_value(key_map.bias, key_size)};
}

SL_INLINE vector flip_negative_floats(vector bits, const tile_format *format, unsigned key_size) {
    return bits ^ (compare_greater((vector){0}, bits, key_size) & format->negative_flip_mask);
}

SL_INLINE vector encode_key(vector bits, const tile_format *format, unsigned key_size) {
    bits ^= format->flip_mask;
    return format->is_float ? subtract_lanes(flip_negative_floats(bits, format, key_size),
                                             format->bias, key_size)
                            : bits;
}

SL_INLINE vector decode_key(vector key, const tile_format *format, unsigned key_size) {
    return (format->is_float ? flip_negative_floats(DISPATCH_KEY_SIZE(key_size, APPLY_UNSIGNED, key,
                                                                      +, format->bias),
                                                    format, key_size)
                             : key) ^
           format->flip_mask;
}

/* The last block of a row overlaps the previous one. A row shorter than a chunk has one block,
 * which accesses up to a chunk past the tile and puts the excess keys in padding wires. */
SL_INLINE size_t get_block_start(size_t wire, size_t wire_count, size_t block_width) {
    return wire && wire + block_width > wire_count ? wire_count - block_width : wire;
}

/* Also prefetches one tile at `prefetch_address`. */
SL_INLINE void load_tile(vector *keys, const char *rows, const char *prefetch_address,
                         const tile_format *format, unsigned key_size) {
    const size_t block_width = CHUNK_BYTES / key_size, stride = format->wire_count * key_size;
    for (size_t wire = 0; wire < format->wire_count; wire += block_width) {
        const size_t start = get_block_start(wire, format->wire_count, block_width);
        vector block[CHUNK_BYTES];
#pragma GCC unroll 16
        for (size_t byte = 0; byte < block_width * sizeof(vector); byte += SL_CACHE_LINE)
            __builtin_prefetch(prefetch_address + wire * sizeof(vector) + byte);
#pragma GCC unroll 16
        for (size_t i = 0; i < block_width; i++)
            block[i] =
                load_strided_chunks(rows + i * stride + start * key_size, block_width * stride);
        transpose_block(block, key_size);
#pragma GCC unroll 16
        for (size_t i = 0; i < block_width; i++)
            keys[start + i] = encode_key(block[i], format, key_size);
    }
}

/* Rows are stored in ascending order, so that each overwrites the excess bytes stored with the
 * previous row if rows are shorter than a chunk. */
SL_INLINE void store_tile(char *rows, const vector *keys, const tile_format *format,
                          unsigned key_size) {
    const size_t block_width = CHUNK_BYTES / key_size, stride = format->wire_count * key_size;
    for (size_t wire = 0; wire < format->wire_count; wire += block_width) {
        const size_t start = get_block_start(wire, format->wire_count, block_width);
        vector block[CHUNK_BYTES];
#pragma GCC unroll 16
        for (size_t i = 0; i < block_width; i++)
            block[i] = decode_key(keys[start + i], format, key_size);
        transpose_block(block, key_size);
#pragma GCC unroll 64
        for (size_t row = 0; row < CHUNKS_PER_VECTOR * block_width; row++)
            store_chunk(rows + row * stride + start * key_size, block[row % block_width],
                        row / block_width);
    }
}

/* Whether load_tile and store_tile access only the `row_count` rows, and so need no buffer. */
SL_INLINE bool is_full_tile(size_t row_count, size_t wire_count, unsigned key_size) {
    return row_count * key_size == sizeof(vector) && wire_count * key_size >= CHUNK_BYTES;
}
