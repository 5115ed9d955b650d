/* The layout of rows in the registers and the shared memory of row_kernel.cuh. */
#pragma once

#include "gpu/rows/emit_layer.h"
#include "sortlab/rows.h"

typedef enum sl_layout_kind {
    SL_ROW_SINGLE_LANE,
    SL_ROW_BLOCKED,
    SL_ROW_STRIPED,
    SL_LAYOUT_KIND_COUNT
} sl_layout_kind;

typedef struct sl_row_layout {
    sl_lane_mapping mapping;
    unsigned padding, padding_interval; /* See tile_io.cuh. */
    unsigned iteration_count, warp_count;
    bool tracks_exchanges;
    size_t max_cached_statements; /* Longer code exceeds the instruction cache. */
} sl_row_layout;

/* Returns false if a layout of this `kind` does not apply to the wire count, or exceeds the
 * registers or the shared memory. */
bool sl_compute_row_layout(sl_row_layout *layout, sl_layout_kind kind,
                           const sortlab_network *network, sortlab_rows_spec spec);
