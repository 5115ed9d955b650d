/* Lookup of named layers, schemes and families. */
#pragma once

#include "sortlab/network.h"

typedef struct sl_catalog_entry {
    /* A name that ends in ":D" takes a numeric argument, which is D in `schedule`. */
    const char *name;
    const char *schedule;
    /* A family has `build` and `summary` instead of `schedule`. `build` appends to an empty
     * network. */
    sortlab_status (*build)(sortlab_network *network, sortlab_error *error);
    const char *summary;
} sl_catalog_entry;

/* Returns the entry for the first `length` characters of `name`, ignoring case, or NULL. */
const sl_catalog_entry *sl_find_catalog_entry(const char *name, size_t length, bool has_argument);
