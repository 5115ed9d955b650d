/* The scatter kernels and their software write-combining buffers. */
#pragma once

#include "counting/kernels/batch.h"
#include "support/isa.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One bucket's write-combining buffer, which is flushed in whole cache lines. */
typedef struct sl_write_buffer {
    char *cursor, *end;  /* The buffer is [end - capacity, end), followed by padding. */
    char *pending_start; /* The first unflushed byte, aligned like `destination`. */
    char *destination, *destination_end; /* The remaining output region. */
} sl_write_buffer;

typedef struct sl_write_buffer_set sl_write_buffer_set;

struct sl_write_buffer_set {
    sl_write_buffer *entries;
    uint32_t count;
    size_t capacity;
    /* Called when a buffer's output region is full; assigns it a new one. */
    void (*reserve_destination)(const sl_write_buffer_set *buffers, sl_write_buffer *full_buffer);
    void *context;
};

/* The output of one column: records or separate keys. */
typedef struct sl_scatter_target {
    char *destination;
    size_t element_size;
    uint32_t bucket_count;
    uint64_t *positions;
    bool exceeds_cache;          /* Large records then use non-temporal stores. */
    sl_write_buffer_set buffers; /* If empty, writes go to positions[digit]++. */
} sl_scatter_target;

typedef struct sl_scatter_kernels {
    /* Reads digits[count], which must be initialized. */
    void (*scatter_batch)(const char *records, const uint32_t *digits, size_t count,
                          const sl_scatter_target *target);
    /* Flushes the remaining bytes, and fences the non-temporal stores. */
    void (*drain_buffers)(const sl_write_buffer_set *buffers);
} sl_scatter_kernels;

SL_ISA_DECLARE(const sl_scatter_kernels, sl_scatter_kernels);
