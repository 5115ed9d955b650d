/* std::sort on each row. */
#include "compare/rows/row_adapter.hpp"

#include <algorithm>

namespace {

struct std_row_sorter {
    template <typename Value> void operator()(Value *row, size_t length) const {
        std::sort(row, row + length);
    }
};

} // namespace

SL_DEFINE_SORTER(sl_std_sort_rows) = {sl_reject_payload, sl::run_row_sorter<std_row_sorter>,
                                      SL_STD_VERSION};
