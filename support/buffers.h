/* Validation of the buffers that a caller passes to one call. */
#pragma once

#include "support/error.h"

#include <stddef.h>

typedef struct sl_buffer {
    const char *name;
    const void *start;
    size_t size; /* In bytes; 0 if the call does not use the buffer. */
    size_t alignment;
    bool is_written;
} sl_buffer;

/* Rejects a buffer that is NULL or misaligned, and a written buffer that overlaps any other. */
SL_EXTERN sortlab_status sl_validate_buffers(const sl_buffer *buffers, size_t buffer_count,
                                             sortlab_error *error);
