/* The copy and gather kernels. */
#pragma once

#include "support/isa.h"

#include <stddef.h>

/* An array of elements of `element_size` bytes, `stride` bytes apart. */
typedef struct sl_gather_source {
    const char *data;
    size_t stride, element_size;
} sl_gather_source;

typedef struct sl_move_kernels {
    /* A memcpy that bypasses the cache. */
    void (*copy_nontemporal)(char *destination, const char *source, size_t bytes);
    void (*gather_elements)(sl_gather_source source, const void *indices, size_t index_size,
                            size_t count, char *destination);
} sl_move_kernels;

SL_ISA_DECLARE(const sl_move_kernels, sl_move_kernels);
