/* Highway's vqsort on each row. */
#include "compare/rows/row_adapter.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace {

struct vqsort_row_sorter {
    hwy::Sorter sorter;
    template <typename Value> void operator()(Value *row, size_t length) const {
        sorter(row, length, hwy::SortAscending());
    }
};

} // namespace

SL_DEFINE_SORTER(sl_vqsort_rows) = {sl_reject_payload, sl::run_row_sorter<vqsort_row_sorter>,
                                    "Highway " SL_HWY_VERSION};
