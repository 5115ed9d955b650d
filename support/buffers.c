/* NULL, alignment and overlap checks on caller-provided buffers. */
#include "support/buffers.h"

#include <stdint.h>

static bool has_overlap(const sl_buffer *a, const sl_buffer *b) {
    const uintptr_t x = (uintptr_t)a->start, y = (uintptr_t)b->start;
    return a->size && b->size && x < y + b->size && y < x + a->size;
}

sortlab_status sl_validate_buffers(const sl_buffer *buffers, size_t buffer_count,
                                   sortlab_error *error) {
    for (const sl_buffer *a = buffers; a < buffers + buffer_count; a++) {
        if (!a->size)
            continue;
        if (!a->start)
            return SL_FAIL(error, SORTLAB_INVALID, "%s is NULL", a->name);
        if ((uintptr_t)a->start & (a->alignment - 1))
            return SL_FAIL(error, SORTLAB_INVALID, "%s is not aligned to %zu bytes", a->name,
                           a->alignment);
        for (const sl_buffer *b = buffers; b < a; b++)
            if ((a->is_written || b->is_written) && has_overlap(a, b))
                return SL_FAIL(error, SORTLAB_INVALID, "%s and %s overlap", b->name, a->name);
    }
    return SORTLAB_OK;
}
