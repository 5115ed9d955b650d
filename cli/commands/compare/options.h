/* The options of a comparison, as given to `sortlab compare` or set by `sortlab reproduce`. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Lists are unparsed comma-separated text. NULL or 0 selects the default, except that `workload`,
 * `seed` and `device` have none. */
typedef struct cli_compare_options {
    const char *workload;
    const char *counts, *record_sizes, *key_counts, *distributions, *types, *bin_counts,
        *sorter_filter;
    const char *input_path, *key;
    const char *row_lengths, *network;
    uint64_t run_count, stream_count, seed;
    double time_limit_seconds;
    int device;
    bool descending, includes_transfers, has_payload;
} cli_compare_options;
