/* Queries over an array of comparisons. */
#include "compare/report/cases.h"

#include "compare/report/statistics.h"

#include <math.h>

const sl_field_labels sl_case_fields[SL_CASE_FIELD_COUNT] = {
    [SL_FIELD_RECORD_COUNT] = {"count", "count", "N, the count", "N = ", ""},
    [SL_FIELD_RECORD_SIZE] = {"record_size", "record size", "record size, bytes", "",
                              " bytes each"},
    [SL_FIELD_ROW_LENGTH] = {"row_length", "n", "n, the values in a row", "n = ", ""},
    [SL_FIELD_VALUE_TYPE] = {"value_type", "type", NULL, "", ""},
    [SL_FIELD_KEY_COUNT] = {"keys", "keys", "different keys", "", " keys"},
    [SL_FIELD_DISTRIBUTION] = {"distribution", "distribution", NULL, "", ""},
};

const json_t *sl_get_case_value(const json_t *comparison, sl_case_field field) {
    return json_object_get(json_object_get(comparison, "workload"), sl_case_fields[field].key);
}

static double get_case_number(const json_t *comparison, sl_case_field field) {
    return json_number_value(sl_get_case_value(comparison, field));
}

unsigned sl_find_differing_fields(const json_t *a, const json_t *b) {
    unsigned field_mask = 0;
    for (sl_case_field field = 0; field < SL_CASE_FIELD_COUNT; field++) {
        const json_t *value_a = sl_get_case_value(a, field), *value_b = sl_get_case_value(b, field);
        if (value_a != value_b && !json_equal(value_a, value_b))
            field_mask |= 1U << field;
    }
    /* Counts that differ by less than a row are the same requested count, rounded down to different
     * row lengths. */
    if (fabs(get_case_number(a, SL_FIELD_RECORD_COUNT) -
             get_case_number(b, SL_FIELD_RECORD_COUNT)) <
        fmax(get_case_number(a, SL_FIELD_ROW_LENGTH), get_case_number(b, SL_FIELD_ROW_LENGTH)))
        field_mask &= ~(1U << SL_FIELD_RECORD_COUNT);
    return field_mask;
}

unsigned sl_find_varying_fields(const json_t *cases) {
    unsigned field_mask = 0;
    FOR_EACH_ITEM(comparison, cases)
        field_mask |= sl_find_differing_fields(json_array_get(cases, 0), comparison);
    return field_mask;
}

json_t *sl_collect_timed_sorters(const json_t *cases) {
    json_t *sorters = json_array();
    FOR_EACH_ITEM(comparison, cases)
        FOR_EACH_RESULT(result, comparison) {
            bool is_new = sl_is_timed(result);
            FOR_EACH_ITEM(listed_sorter, sorters)
                is_new &=
                    !sl_is_same_group(listed_sorter, result) ||
                    !sl_json_has_string(listed_sorter, "name", sl_json_get_string(result, "name"));
            if (is_new)
                json_array_append(sorters, (json_t *)result);
        }
    return json_pack("{sO* so}", "machine", json_object_get(json_array_get(cases, 0), "machine"),
                     "results", sorters);
}

bool sl_is_first_in_group(const json_t *comparison, const json_t *result) {
    FOR_EACH_RESULT(candidate, comparison)
        if (sl_is_timed(candidate) && sl_is_same_group(candidate, result))
            return candidate == result;
    return false;
}

const json_t *sl_find_next_fastest(const json_t *comparison, const json_t *group,
                                   const json_t *previous) {
    const json_t *next = NULL;
    bool is_past_previous = false;
    FOR_EACH_RESULT(result, comparison) {
        const double median_ms = sl_json_get_number(result, "median_ms"),
                     previous_ms = sl_json_get_number(previous, "median_ms");
        if (sl_is_timed(result) && sl_is_same_group(result, group) &&
            (median_ms > previous_ms || (median_ms == previous_ms && is_past_previous)) &&
            (!next || median_ms < sl_json_get_number(next, "median_ms")))
            next = result;
        is_past_previous |= result == previous;
    }
    return next;
}

static double compute_t2_factor(const sl_scaling_model *model, double count) {
    return model->is_logarithmic ? log2(count + 1) : 1;
}

double sl_predict_ns_per_record(const sl_scaling_model *model, double count) {
    return model->t1 / count + model->t2 * compute_t2_factor(model, count);
}

bool sl_fit_scaling_model(const json_t *cases, const json_t *sorter, sl_scaling_model *model) {
    if (sl_find_varying_fields(cases) != 1U << SL_FIELD_RECORD_COUNT)
        return false;
    *model = (sl_scaling_model){.is_logarithmic = sl_json_get_bool(sorter, "compares")};
    sl_linear_fit fit = {0};
    size_t point_count = 0;
    FOR_EACH_ITEM(comparison, cases) {
        const json_t *result =
            sl_find_result(comparison, sorter, sl_json_get_string(sorter, "name"));
        const double count = get_case_number(comparison, SL_FIELD_RECORD_COUNT);
        if (result)
            sl_fit_add_point(&fit, 1 / count, compute_t2_factor(model, count),
                             1e6 * sl_json_get_number(result, "median_ms") / count);
        point_count += result != NULL;
    }
    sl_fit_solve_coefficients(&fit, &model->t1, &model->t2);
    return point_count >= 3;
}
