/* The row workload: many short arrays of integers, each sorted independently. */
#pragma once

#include "compare/harness/sorter.h"

extern const sl_sorter sl_row_sorters[]; /* Terminated by an entry with a NULL name. */

typedef enum sl_row_type { SL_INT32_ROWS, SL_INT64_ROWS } sl_row_type;
extern const char *const sl_row_type_names[]; /* NULL-terminated. */

/* Configures `workload` to generate rows of network->wires values, and rounds its count down to
 * whole rows. `network` must outlive it. Values are in [0, alphabet_size), or span the whole type
 * if `alphabet_size` is 0 or exceeds the type's non-negative range. */
SL_EXTERN void sl_init_row_workload(sl_workload *workload, sl_row_type type, uint64_t alphabet_size,
                                    const struct sortlab_network *network);

static inline uint64_t sl_get_trial_row_count(const sl_trial *trial) {
    return trial->count / trial->workload->layout.row_length;
}
