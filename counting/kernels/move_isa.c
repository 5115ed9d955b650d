/* Kernels that do not read keys: a non-temporal copy and a prefetching gather. */
#include "counting/kernels/move.h"

#include "counting/kernels/nontemporal.h"
#include "support/bucket_map.h"

/* In elements. */
enum { GATHER_PREFETCH_DISTANCE = 16 };

/* Copies two halves concurrently, which keeps more reads in flight. */
static void copy_nontemporal(char *destination, const char *source, size_t bytes) {
    enum { STEP_BYTES = 4 * SL_CACHE_LINE };
    const size_t head_bytes = sl_min((0 - (uintptr_t)destination) % SL_CACHE_LINE, bytes);
    const size_t half_bytes = (bytes - head_bytes) / 2 / STEP_BYTES * STEP_BYTES,
                 tail_offset = head_bytes + 2 * half_bytes;
    memcpy(destination, source, head_bytes);
    for (size_t offset = head_bytes; offset < head_bytes + half_bytes; offset += STEP_BYTES)
        for (size_t half_offset = 0; half_offset <= half_bytes; half_offset += half_bytes)
            for (size_t line_offset = 0; line_offset < STEP_BYTES; line_offset += SL_CACHE_LINE)
                sl_store_line_nontemporal(destination + offset + half_offset + line_offset,
                                          source + offset + half_offset + line_offset);
    sl_store_bytes_nontemporal(destination + tail_offset, source + tail_offset,
                               bytes - tail_offset);
    sl_fence_nontemporal_stores();
}

SL_INLINE void gather_sized(size_t width, size_t size, sl_gather_source source, const char *indices,
                            unsigned index_size, size_t count, char *destination) {
    for (size_t i = 0; i < count; i++) {
        const size_t prefetch_index = sl_min(i + GATHER_PREFETCH_DISTANCE, count - 1);
        const char *prefetch_address =
            source.data +
            sl_load_key_bits(indices + prefetch_index * index_size, index_size) * source.stride;
        __builtin_prefetch(prefetch_address);
        if (width > 8)
            __builtin_prefetch(prefetch_address + size - 1);
        const uint64_t index = sl_load_key_bits(indices + i * index_size, index_size);
        sl_move_record(width, size, destination + i * size, source.data + index * source.stride);
    }
}

static void gather_elements(sl_gather_source source, const void *indices, size_t index_size,
                            size_t count, char *destination) {
    if (index_size == 4)
        SL_DISPATCH_WIDTH(gather_sized, source.element_size, source, indices, 4, count,
                          destination);
    else
        SL_DISPATCH_WIDTH(gather_sized, source.element_size, source, indices, 8, count,
                          destination);
}

const sl_move_kernels SL_ISA_NAME(sl_move_kernels) = {copy_nontemporal, gather_elements};
