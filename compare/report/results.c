/* Parses and validates saved comparisons, and selects results from them. */
#include "compare/report/results.h"

#include "support/error.h"

static sortlab_status validate_comparison(const json_t *comparison, sortlab_error *error) {
    const json_t *workload = json_object_get(comparison, "workload");
    if (!json_is_array(json_object_get(comparison, "results")) ||
        !*sl_json_get_string(workload, "name") || sl_json_get_number(workload, "count") < 1 ||
        sl_json_get_number(comparison, "format_version") < 1)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "not the JSON of a saved comparison: expected format_version >= 1, "
                       "workload.name, workload.count >= 1 and a results array");
    if (sl_json_get_number(comparison, "format_version") > SL_COMPARISON_FORMAT_VERSION)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "saved by a newer sortlab: format_version is %g; expected at most %d",
                       sl_json_get_number(comparison, "format_version"),
                       SL_COMPARISON_FORMAT_VERSION);
    FOR_EACH_RESULT(result, comparison)
        if (!*sl_json_get_string(result, "name") || !*sl_json_get_string(result, "device") ||
            (sl_is_timed(result) && !(sl_json_get_number(result, "median_ms") > 0 &&
                                      sl_json_get_number(result, "mean_ms") > 0)))
            return SL_FAIL(error, SORTLAB_INVALID,
                           "result %zu is incomplete: expected name, device and, if verified, "
                           "median_ms > 0 and mean_ms > 0",
                           result_index + 1);
    return SORTLAB_OK;
}

sortlab_status sl_parse_comparisons(json_t **comparisons, const char *bytes, size_t size,
                                    sortlab_error *error) {
    const size_t bom_size = size >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3) ? 3 : 0;
    json_error_t parse_error;
    json_t *root = json_loadb(bytes + bom_size, size - bom_size, 0, &parse_error);
    if (!root)
        return SL_FAIL(error, SORTLAB_INVALID, "not JSON: line %d: %s", parse_error.line,
                       parse_error.text);
    *comparisons = json_array_size(root) ? root : json_pack("[o]", root);
    sortlab_status status = *comparisons ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < json_array_size(*comparisons) && status == SORTLAB_OK; i++)
        status = validate_comparison(json_array_get(*comparisons, i), error);
    if (status != SORTLAB_OK)
        json_decref(*comparisons);
    return status;
}

const char *sl_json_get_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double sl_json_get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

bool sl_json_get_bool(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

bool sl_is_same_group(const json_t *a, const json_t *b) {
    return sl_json_has_string(a, "device", sl_json_get_string(b, "device")) &&
           sl_json_has_string(a, "type", sl_json_get_string(b, "type"));
}

static const json_t *select_min_result(const json_t *best, const json_t *result, const char *key) {
    return best && sl_json_get_number(best, key) <= sl_json_get_number(result, key) ? best : result;
}

const json_t *sl_find_result(const json_t *comparison, const json_t *group, const char *name) {
    const json_t *best = NULL;
    FOR_EACH_RESULT(result, comparison)
        if (sl_is_timed(result) && sl_is_same_group(result, group) &&
            sl_json_has_string(result, "name", name))
            best = select_min_result(best, result, "median_ms");
    return best;
}

static bool is_eligible_result(const json_t *result, const json_t *group, bool require_stable) {
    return sl_is_timed(result) && sl_is_same_group(result, group) &&
           !sl_json_has_string(result, "role", "floor") &&
           (!require_stable ||
            (sl_json_get_bool(result, "stable") && sl_json_get_bool(result, "promises_stable")));
}

const json_t *sl_find_best_result(const json_t *comparison, const json_t *group,
                                  bool require_stable) {
    const json_t *fastest = NULL;
    FOR_EACH_RESULT(result, comparison)
        if (is_eligible_result(result, group, require_stable))
            fastest = select_min_result(fastest, result, "mean_ms");
    const double upper_bound_ms =
        sl_json_get_number(fastest, "mean_ms") + sl_json_get_number(fastest, "ci95_ms");
    const json_t *best = fastest;
    FOR_EACH_RESULT(result, comparison) {
        /* One outlier can widen a confidence interval without bound, so a tie also requires a mean
         * within 25% of the lowest. */
        const double mean_ms = sl_json_get_number(result, "mean_ms");
        if (is_eligible_result(result, group, require_stable) &&
            mean_ms - sl_json_get_number(result, "ci95_ms") <= upper_bound_ms &&
            mean_ms <= 1.25 * sl_json_get_number(fastest, "mean_ms"))
            best = select_min_result(best, result, "extra_bytes");
    }
    return best;
}

const json_t *sl_find_best_peer(const json_t *comparison, const json_t *sortlab_result) {
    const json_t *best = NULL;
    FOR_EACH_RESULT(peer, comparison)
        if (is_eligible_result(peer, sortlab_result,
                               sl_json_get_bool(sortlab_result, "promises_stable")) &&
            sl_json_has_string(peer, "role", "peer") &&
            sl_json_get_bool(peer, "in_place") == sl_json_get_bool(sortlab_result, "in_place") &&
            sl_json_get_bool(peer, "keys_beside") <=
                sl_json_get_bool(sortlab_result, "keys_beside"))
            best = select_min_result(best, peer, "median_ms");
    return best;
}
