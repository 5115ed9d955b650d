/* The four quicksorts of Parikh (2007), generalized from two threads to 2^k with OpenMP tasks. */
#include "compare/harness/sorter.h"

#include <omp.h>

// NOLINTBEGIN(readability-duplicate-include)
#define VALUE double
#define ADD_TYPE_SUFFIX(name) name##_double
#include "compare/numbers/quicksort_template.h"
#define VALUE float
#define ADD_TYPE_SUFFIX(name) name##_float
#include "compare/numbers/quicksort_template.h"
#define VALUE int64_t
#define ADD_TYPE_SUFFIX(name) name##_long
#include "compare/numbers/quicksort_template.h"
// NOLINTEND(readability-duplicate-include)

/* floor(log2(thread count)), but at least the one level that the paper uses. */
static unsigned get_split_depth(void) {
    return (unsigned)sl_max(sl_get_bit_length((uint64_t)omp_get_max_threads()) - 1, 1);
}

static sortlab_status run_quicksort(const sl_trial *trial, bool should_merge, unsigned depth,
                                    bool is_parallel) {
    const sl_record_layout *layout = &trial->workload->layout;
#pragma omp parallel if (is_parallel)
#pragma omp single
    (!layout->is_floating_point      ? sort_trial_long
     : layout->size == sizeof(float) ? sort_trial_float
                                     : sort_trial_double)(trial, should_merge, depth);
    return SORTLAB_OK;
}

static sortlab_status plan_merge_buffer(sl_trial *trial, sortlab_error *error) {
    (void)error;
    trial->scratch_size = trial->count / 2 * trial->workload->layout.size;
    return SORTLAB_OK;
}

#define DEFINE_QUICKSORT(name, plan_function, should_merge, depth, is_parallel)                    \
    static sortlab_status run_##name(sl_trial *trial, sortlab_error *error) {                      \
        (void)error;                                                                               \
        return run_quicksort(trial, should_merge, depth, is_parallel);                             \
    }                                                                                              \
    SL_DEFINE_SORTER(name) = {.plan_trial = (plan_function), .run_trial = run_##name}

DEFINE_QUICKSORT(sl_qsort_st, NULL, false, 0, false);
DEFINE_QUICKSORT(sl_qsort_mt, NULL, false, get_split_depth(), true);
DEFINE_QUICKSORT(sl_mqsort_mt, plan_merge_buffer, true, get_split_depth(), true);
DEFINE_QUICKSORT(sl_mqsort_st, plan_merge_buffer, true, get_split_depth(), false);
