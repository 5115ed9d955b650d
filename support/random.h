/* The SplitMix64 generator (Steele, Lea and Flood), with identical results on the CPU and the
 * GPU. */
#pragma once

#include "support/linkage.h"

#include <stdint.h>

#define SL_GOLDEN_RATIO 0x9E3779B97F4A7C15ULL

/* The SplitMix64 finalizer: a bijection in which every input bit affects every output bit. */
SL_INLINE uint64_t sl_mix_bits(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31);
}

SL_INLINE uint64_t sl_draw_random(uint64_t *state) {
    return sl_mix_bits(*state += SL_GOLDEN_RATIO);
}

/* Counter-based access: element `index` of the sequence for `seed`. Threads can evaluate the
 * elements in any order. */
SL_INLINE uint64_t sl_generate_random(uint64_t seed, uint64_t index) {
    return sl_mix_bits(sl_mix_bits(seed) + (index + 1) * SL_GOLDEN_RATIO);
}

/* Maps 64 random bits to [0, bound) by multiply-shift. */
SL_INLINE uint64_t sl_scale_to_bound(uint64_t bits, uint64_t bound) {
    return (uint64_t)(((__uint128_t)bits * bound) >> 64);
}
