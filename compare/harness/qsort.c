/* The C library's qsort, for the particle and number workloads. */
#include "compare/harness/sorter.h"

#include <stdlib.h>

#define DEFINE_COMPARE_FUNCTION(Type)                                                              \
    static int compare_##Type(const void *a, const void *b, void *key_offset) {                    \
        Type x, y;                                                                                 \
        memcpy(&x, (const char *)a + *(const size_t *)key_offset, sizeof x);                       \
        memcpy(&y, (const char *)b + *(const size_t *)key_offset, sizeof y);                       \
        return (x > y) - (x < y);                                                                  \
    }
DEFINE_COMPARE_FUNCTION(double)
DEFINE_COMPARE_FUNCTION(float)
DEFINE_COMPARE_FUNCTION(int32_t)
DEFINE_COMPARE_FUNCTION(int64_t)

static int compare_bucket_indices(const void *a, const void *b, void *layout) {
    const uint64_t x = sl_get_record_bucket_index(layout, a),
                   y = sl_get_record_bucket_index(layout, b);
    return (x > y) - (x < y);
}

/* glibc's qsort is a merge sort; it sorts pointers if the record size exceeds 32 bytes. */
static sortlab_status plan_qsort(sl_trial *trial, sortlab_error *error) {
    (void)error;
    const size_t record_size = trial->workload->layout.size;
    trial->allocated_size = trial->count * (record_size > 32 ? 2 * sizeof(void *) : record_size);
    return SORTLAB_OK;
}

static sortlab_status run_qsort(sl_trial *trial, sortlab_error *error) {
    (void)error;
    const sl_workload *workload = trial->workload;
    sl_record_layout layout = workload->layout;
    int (*compare_records)(const void *, const void *, void *) =
        workload->descending       ? compare_bucket_indices
        : layout.is_floating_point ? (layout.size == sizeof(float) ? compare_float : compare_double)
        : workload->key_type == SORTLAB_KEY_I32 ? compare_int32_t
        : workload->key_type == SORTLAB_KEY_I64 ? compare_int64_t
                                                : compare_bucket_indices;
    qsort_r(trial->out, trial->count, layout.size, compare_records,
            compare_records == compare_bucket_indices ? (void *)&layout : &layout.key_offset);
    return SORTLAB_OK;
}

#ifdef __GLIBC__
#define LIBC_VERSION "glibc " SL_STRINGIFY_VALUE(__GLIBC__) "." SL_STRINGIFY_VALUE(__GLIBC_MINOR__)
#else
#define LIBC_VERSION "the C library"
#endif

SL_DEFINE_SORTER(sl_qsort) = {
    .plan_trial = plan_qsort, .run_trial = run_qsort, .version = LIBC_VERSION};
