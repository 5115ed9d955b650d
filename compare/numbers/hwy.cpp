/* Highway's vqsort, for the number workload. */
#include "compare/numbers/values.hpp"

#include <hwy/contrib/sort/vqsort.h>

static sortlab_status run_vqsort(sl_trial *trial, sortlab_error *error) {
    const hwy::Sorter sorter;
    return sl::visit_values(
        trial, error, [&](auto *values) { sorter(values, trial->count, hwy::SortAscending()); });
}

SL_DEFINE_SORTER(sl_vqsort_numbers) = {nullptr, run_vqsort, "Highway " SL_HWY_VERSION};
