/* Tiles of 64 records, and match masks: one bit per record whose digit equals a value, as from a
 * GPU warp's ballot. Iterating over a mask needs no branch on a key and no counter in memory. */
#pragma once

#include "counting/tuning.h"
#include "support/arithmetic.h"
#include "support/isa.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { SL_TILE_SIZE = 64 };

/* With 16-byte vectors and no popcount instruction, match masks are faster for very few buckets
 * only. */
enum { SL_MAX_ISA_MATCH_MASK_BUCKETS = SL_VECTOR_BYTES > 16 ? SL_MAX_MATCH_MASK_BUCKETS : 3 };

typedef char sl_byte_vector __attribute__((vector_size(SL_VECTOR_BYTES)));

/* One digit byte per record. */
typedef union sl_tile {
    sl_byte_vector vectors[SL_TILE_SIZE / SL_VECTOR_BYTES];
    uint8_t bytes[SL_TILE_SIZE];
} sl_tile;

#define SL_FOR_EACH_BIT(bit, mask)                                                                 \
    for (uint64_t remaining_mask_ = (mask), (bit) = 0;                                             \
         remaining_mask_ && ((bit) = (uint64_t)__builtin_ctzll(remaining_mask_), 1);               \
         remaining_mask_ &= remaining_mask_ - 1)

/* The mask of the first `count` records; `count` is 1 to 64. */
SL_INLINE uint64_t sl_get_prefix_mask(size_t count) {
    return UINT64_MAX >> (SL_TILE_SIZE - count);
}

/* Packs 64 digits into bytes. A digit above 255 gives an unspecified byte. */
SL_INLINE sl_tile sl_pack_tile(const uint32_t *digits) {
    sl_tile tile;
#if defined(__AVX512F__)
    const __m512i *in = (const __m512i *)digits;
    const __m512i packed = _mm512_packus_epi16(
        _mm512_packs_epi32(_mm512_loadu_si512(in), _mm512_loadu_si512(in + 1)),
        _mm512_packs_epi32(_mm512_loadu_si512(in + 2), _mm512_loadu_si512(in + 3)));
    tile.vectors[0] = (sl_byte_vector)_mm512_permutexvar_epi32(
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), packed);
#else
    for (size_t i = 0; i < SL_TILE_SIZE; i++)
        tile.bytes[i] = (uint8_t)digits[i];
#endif
    return tile;
}

/* Bit i is set if byte i equals `value`. */
SL_INLINE uint64_t sl_compute_match_mask(const sl_tile *tile, uint32_t value) {
    uint64_t mask = 0;
#if defined(__AVX512F__)
    mask = _mm512_cmpeq_epi8_mask((__m512i)tile->vectors[0], _mm512_set1_epi8((char)value));
#elif defined(__AVX2__)
    for (size_t i = 0; i < SL_LENGTH(tile->vectors); i++)
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(tile->vectors[i] == (char)value))
                << i * SL_VECTOR_BYTES;
#elif defined(__x86_64__)
    for (size_t i = 0; i < SL_LENGTH(tile->vectors); i++)
        mask |= (uint64_t)_mm_movemask_epi8((__m128i)(tile->vectors[i] == (char)value))
                << i * SL_VECTOR_BYTES;
#else
    for (size_t i = 0; i < SL_TILE_SIZE; i++)
        mask |= (uint64_t)(tile->bytes[i] == value) << i;
#endif
    return mask;
}

/* If the tile has at most MAX_RUN_COUNT runs of equal digits, returns the mask of each run's last
 * record; otherwise, or if a quick probe suggests otherwise, 0. Reads digits[SL_TILE_SIZE]. */
SL_INLINE uint64_t sl_find_run_ends(const uint32_t *digits) {
    enum { MAX_RUN_COUNT = 10 };
    if ((digits[0] != digits[4]) + (digits[20] != digits[24]) + (digits[40] != digits[44]) > 1)
        return 0;
    uint32_t is_run_end[SL_TILE_SIZE];
    for (size_t i = 0; i < SL_TILE_SIZE; i++)
        is_run_end[i] = digits[i] != digits[i + 1];
    const sl_tile tile = sl_pack_tile(is_run_end);
    const uint64_t last_bit = UINT64_C(1) << (SL_TILE_SIZE - 1);
    const uint64_t run_end_mask = sl_compute_match_mask(&tile, 1) | last_bit;
    return __builtin_popcountll(run_end_mask) <= MAX_RUN_COUNT ? run_end_mask : 0;
}
