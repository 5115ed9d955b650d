/* Queries on a comparison, the JSON object {format_version, machine, workload, results}.
 *
 * A group is the set of results with the same "device" and, in the number workload, the same
 * "type". A `group` parameter is any result of that group. */
#pragma once

#include "sortlab/status.h"

#include <jansson.h>
#include <string.h>

enum { SL_COMPARISON_FORMAT_VERSION = 1 };

/* Parses one saved comparison, or an array of them, into a new non-empty array. Validates the
 * fields that the queries and renderers require. */
sortlab_status sl_parse_comparisons(json_t **comparisons, const char *bytes, size_t size,
                                    sortlab_error *error);

/* Return "", 0 or false if `object` is NULL or has no such field. */
const char *sl_json_get_string(const json_t *object, const char *key);
double sl_json_get_number(const json_t *object, const char *key);
bool sl_json_get_bool(const json_t *object, const char *key);

/* Iterates over a JSON array. Declares `item` and its index, `item##_index`. */
#define FOR_EACH_ITEM(item, array)                                                                 \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (const json_t *(item); ((item) = json_array_get(array, item##_index)); item##_index++)

#define FOR_EACH_RESULT(result, comparison)                                                        \
    FOR_EACH_ITEM(result, json_object_get(comparison, "results"))

static inline bool sl_json_has_string(const json_t *object, const char *key, const char *text) {
    return strcmp(sl_json_get_string(object, key), text) == 0;
}

/* Only a result that passed verification has timing fields. */
static inline bool sl_is_timed(const json_t *result) {
    return sl_json_get_bool(result, "verified");
}

bool sl_is_same_group(const json_t *a, const json_t *b);

/* Returns the timed result in `group` with that name and the lowest median time, or NULL. A name
 * occurs once per bin count. */
const json_t *sl_find_result(const json_t *comparison, const json_t *group, const char *name);

/* Returns the result in `group` with the lowest mean time, or NULL. Among results tied with it
 * (overlapping 95% confidence intervals, mean within 25%), the lowest extra_bytes wins. Excludes
 * the copy baseline and, if `require_stable`, sorters not both guaranteed and observed to be
 * stable. */
const json_t *sl_find_best_result(const json_t *comparison, const json_t *group,
                                  bool require_stable);

/* Returns the peer with the lowest median time that can substitute for `sortlab_result`, or NULL.
 * It must have the same in_place value, be stable if `sortlab_result` guarantees stability, and use
 * separate keys only if `sortlab_result` does. */
const json_t *sl_find_best_peer(const json_t *comparison, const json_t *sortlab_result);
