/* Queries over `cases`, a JSON array of comparisons (see compare/report/results.h) with one element
 * per workload configuration. */
#pragma once

#include "compare/report/results.h"

/* The workload fields that a sweep can vary. Bit `1 << field` represents one in a field mask. */
typedef enum sl_case_field {
    SL_FIELD_RECORD_COUNT,
    SL_FIELD_RECORD_SIZE,
    SL_FIELD_ROW_LENGTH,
    SL_FIELD_VALUE_TYPE,
    SL_FIELD_KEY_COUNT,
    SL_FIELD_DISTRIBUTION,
    SL_CASE_FIELD_COUNT
} sl_case_field;

typedef struct sl_field_labels {
    const char *key;             /* The JSON key and CSV column name. */
    const char *heading;         /* The table heading. */
    const char *axis_label;      /* NULL unless the field is numeric. */
    const char *prefix, *suffix; /* Surround the value in a workload description. */
} sl_field_labels;

extern const sl_field_labels sl_case_fields[SL_CASE_FIELD_COUNT];

const json_t *sl_get_case_value(const json_t *comparison, sl_case_field field);

/* Return the mask of the fields that differ between `a` and `b`, or between any of the cases. */
unsigned sl_find_differing_fields(const json_t *a, const json_t *b);
unsigned sl_find_varying_fields(const json_t *cases);

/* Returns a new comparison with one result for each sorter that was timed in any case. */
json_t *sl_collect_timed_sorters(const json_t *cases);

/* Whether `result` is the first timed result of its group in `comparison`. */
bool sl_is_first_in_group(const json_t *comparison, const json_t *result);

/* Iterates over the timed results of `group` by increasing median time. Returns the fastest if
 * `previous` is NULL, and NULL after the slowest. */
const json_t *sl_find_next_fastest(const json_t *comparison, const json_t *group,
                                   const json_t *previous);

/* Nanoseconds per record as a function of the count N: t1 / N + t2, or t1 / N + t2 log2(N + 1) if
 * is_logarithmic. */
typedef struct sl_scaling_model {
    double t1, t2;
    bool is_logarithmic;
} sl_scaling_model;

/* Returns false unless the cases vary only the count and `sorter` was timed in at least 3 of
 * them. */
bool sl_fit_scaling_model(const json_t *cases, const json_t *sorter, sl_scaling_model *model);
double sl_predict_ns_per_record(const sl_scaling_model *model, double count);
