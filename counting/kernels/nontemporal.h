/* Non-temporal stores, which bypass the cache and avoid the read for ownership. */
#pragma once

#include "counting/kernels/record_moves.h"
#include "support/memory.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

SL_INLINE void sl_store_line_nontemporal(char *destination, const char *source) {
#if defined(__AVX512F__)
    _mm512_stream_si512((__m512i *)destination, _mm512_loadu_si512(source));
#elif defined(__AVX2__)
    for (size_t i = 0; i < SL_CACHE_LINE; i += SL_MOVE_VECTOR_BYTES)
        _mm256_stream_si256((__m256i *)(destination + i),
                            (__m256i) * (const sl_move_vector *)(source + i));
#elif defined(__x86_64__)
    for (size_t i = 0; i < SL_CACHE_LINE; i += SL_MOVE_VECTOR_BYTES)
        _mm_stream_si128((__m128i *)(destination + i),
                         (__m128i) * (const sl_move_vector *)(source + i));
#else
    memcpy(destination, source, SL_CACHE_LINE);
#endif
}

SL_INLINE void sl_fence_nontemporal_stores(void) {
#ifdef __x86_64__
    _mm_sfence();
#endif
}

/* Partial cache lines use regular stores, because another thread may write the rest. */
SL_INLINE void sl_store_bytes_nontemporal(char *destination, const char *source, size_t bytes) {
    size_t copied_bytes = sl_min((0 - (uintptr_t)destination) % SL_CACHE_LINE, bytes);
    if (copied_bytes)
        memcpy(destination, source, copied_bytes);
    for (; copied_bytes + SL_CACHE_LINE <= bytes; copied_bytes += SL_CACHE_LINE)
        sl_store_line_nontemporal(destination + copied_bytes, source + copied_bytes);
    if (copied_bytes < bytes)
        memcpy(destination + copied_bytes, source + copied_bytes, bytes - copied_bytes);
}
