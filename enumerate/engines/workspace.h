/* A network's lattice, with its tables in host or device memory. */
#pragma once

#include "enumerate/core/lattice.h"

/* Requires wire_count <= SL_MAX_WORD_WIRES. `first_layer` is empty if the network has no layers. */
void sl_lattice_init(sl_lattice *lattice, uint32_t wire_count, sortlab_layer first_layer);

/* Returns the row count of the network's lattice. Accepts any wire count. */
double sl_estimate_lattice_rows(const sortlab_network *network);

typedef struct sl_workspace {
    sl_lattice lattice;
    sl_word_network network; /* In host memory. */
    bool on_gpu;
    const sl_lattice_kernels *kernels;
    sl_lattice_tables tables;
    bool is_labeled;
    sl_execution_path path;                /* The path of the current labels. */
    uint8_t label_present[SL_LABEL_COUNT]; /* Whether some row has this label. */
} sl_workspace;

/* *workspace must be {0}. Call sl_workspace_close even after a failure. If `allocate_rows` is
 * false, only labeling is available. */
sortlab_status sl_workspace_open(sl_workspace *workspace, const sortlab_network *network,
                                 bool on_gpu, bool allocate_rows, sortlab_error *error);
void sl_workspace_close(sl_workspace *workspace);

/* Labels every row for `path` and updates label_present, unless the labels are already for `path`.
 * Fails if a row exceeds SORTLAB_MOST_STEPS. */
sortlab_status sl_workspace_label_rows(sl_workspace *workspace, sl_execution_path path,
                                       sortlab_error *error);

/* Returns the last step at which an admitted input makes an exchange. The rows must be labeled. */
uint32_t sl_workspace_get_last_exchange_step(const sl_workspace *workspace);

sortlab_status sl_workspace_read_row(const sl_workspace *workspace, uint64_t row,
                                     uint32_t lanes[SL_LATTICE_LANE_COUNT], sortlab_error *error);
