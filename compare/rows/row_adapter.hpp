/* Adapts a serial C++ sort to the row workload, with an OpenMP loop over the rows. */
#pragma once

#include "compare/harness/versions.hpp"
#include "compare/rows/payload.h"
#include "compare/rows/rows.h"

namespace sl {

template <typename RowSorter, typename Value>
void sort_rows(Value *values, uint64_t row_count, size_t row_length) {
#pragma omp parallel
    {
        const RowSorter sort_row{};
#pragma omp for
        for (uint64_t row = 0; row < row_count; row++)
            sort_row(values + row * row_length, row_length);
    }
}

/* A run_trial callback. Each thread constructs one RowSorter, and calls it with (row,
 * row_length). */
template <typename RowSorter>
sortlab_status run_row_sorter(sl_trial *trial, sortlab_error * /*error*/) {
    const sl_record_layout &layout = trial->workload->layout;
    if (layout.size == sizeof(int32_t))
        sort_rows<RowSorter>(reinterpret_cast<int32_t *>(trial->out), sl_get_trial_row_count(trial),
                             layout.row_length);
    else
        sort_rows<RowSorter>(reinterpret_cast<int64_t *>(trial->out), sl_get_trial_row_count(trial),
                             layout.row_length);
    return SORTLAB_OK;
}

} // namespace sl
