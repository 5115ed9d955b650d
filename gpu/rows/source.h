/* Generates the CUDA source of the row kernel for one network. Needs no GPU. */
#pragma once

#include "sortlab/rows.h"

typedef struct sl_row_source {
    /* The caller frees it. NULL if the network is too large or too irregular for registers. */
    char *text;
    unsigned thread_count, rows_per_block;
    unsigned pass_count; /* Each pass is one launch, on the previous pass's output. */
} sl_row_source;

#define SL_ROW_KERNEL_NAME "run_rows"

sortlab_status sl_generate_row_source(sl_row_source *source, const sortlab_network *network,
                                      sortlab_rows_spec spec, sortlab_error *error);
