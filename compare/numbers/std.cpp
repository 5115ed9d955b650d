/* std::sort, for the number workload. */
#include "compare/numbers/values.hpp"

#include <algorithm>

static sortlab_status run_std_sort(sl_trial *trial, sortlab_error *error) {
    return sl::visit_values(trial, error,
                            [&](auto *values) { std::sort(values, values + trial->count); });
}

SL_DEFINE_SORTER(sl_std_sort_numbers) = {nullptr, run_std_sort, SL_STD_VERSION};
