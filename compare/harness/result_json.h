/* Serializes one sorter's measurements as an element of a comparison's "results" array. */
#pragma once

#include "compare/harness/sorter_entry.h"

#include <jansson.h>

/* Returns a new reference. Sorts entry->samples_ms, after serializing it in run order. */
json_t *sl_create_result_json(const sl_sorter_entry *entry);
