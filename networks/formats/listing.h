/* The readers' intermediate representation: a file's comparators as written, before validation and
 * layering. */
#pragma once

#include "sortlab/read.h"
#include "support/error.h"

typedef struct sl_parsed_comparator {
    sortlab_comparator comparator;
    uint32_t line;
    uint32_t layer; /* Non-decreasing over the entries. */
} sl_parsed_comparator;

typedef struct sl_declared_count {
    uint32_t count;
    uint32_t line; /* 0 if the file does not declare the count. */
} sl_declared_count;

typedef struct sl_listing {
    sl_parsed_comparator *entries;
    size_t entry_count, capacity;
    bool has_layers;
    /* If not 0, entries[].layer is a 0-based index, and there are at least this many layers, some
     * possibly empty. */
    uint32_t explicit_layer_count;
    sl_declared_count declared_wire_count, declared_comparator_count, declared_size;
    char *schedule; /* Allocated if the file contains a schedule instead of pairs. */
    uint32_t schedule_line;
    sortlab_reading read_info;
    uint32_t error_line; /* The line of a failure; 0 for the whole file. */
    sortlab_error *error;
} sl_listing;

/* Like SL_FAIL with SORTLAB_INVALID, and also sets listing->error_line. */
#define SL_FAIL_AT_LINE(listing, line_number, ...)                                                 \
    ((listing)->error_line = (line_number), SL_FAIL((listing)->error, SORTLAB_INVALID, __VA_ARGS__))

sortlab_status sl_append_listing_entry(sl_listing *listing, sl_parsed_comparator entry);

typedef struct sl_wire_range {
    uint32_t min, max;
} sl_wire_range;

/* Returns the lowest and highest wire in the entries; {UINT32_MAX, 0} if there are none. */
sl_wire_range sl_find_wire_range(const sl_listing *listing);

/* Checks the entries against the declared counts and appends them to the empty `network`, which the
 * caller frees even on failure. */
sortlab_status sl_convert_listing_to_network(sl_listing *listing, sortlab_network *network);
