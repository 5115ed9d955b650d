/* The fallback kernel, which runs any network by reading its comparators from device memory. */
#pragma once

#include "sortlab/rows_gpu.h"
#include "support/value_types.h"

typedef struct sl_device_network {
    uint32_t wire_count, prefix_depth, until_depth, repeat_depth;
    /* In device memory: depth + 1 offsets into this array, which delimit the layers, then the
     * comparators, each as min << 16 | max. */
    uint32_t *program;
    unsigned value_size, payload_size;
    sl_key_map key_map;
} sl_device_network;

/* Enqueues the kernel for rows->count > 0 rows. Returns a cudaError_t. */
SL_EXTERN int sl_launch_row_interpreter(const sl_device_network *network, const sortlab_rows *rows,
                                        struct CUstream_st *stream);
