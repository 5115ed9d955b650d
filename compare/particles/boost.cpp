/* Boost's spreadsort (section 4.2) and pdqsort. */
#include "compare/particles/record.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <boost/version.hpp>

namespace {

sortlab_status run_spreadsort(sl_trial *trial, sortlab_error *error) {
    return sl::sort_records(trial, error, [](auto *begin, auto *end, sl::key_less less) {
        const auto get_shifted_key = [key_reader = less.key_reader](const auto &record,
                                                                    unsigned shift) {
            return sl_read_bucket_index(key_reader, &record) >> shift;
        };
        boost::sort::spreadsort::integer_sort(begin, end, get_shifted_key, less);
    });
}

sortlab_status run_pdqsort(sl_trial *trial, sortlab_error *error) {
    return sl::sort_records(trial, error, [](auto *begin, auto *end, auto less) {
        boost::sort::pdqsort_branchless(begin, end, less);
    });
}

} // namespace

SL_DEFINE_SORTER(sl_spreadsort) = {sl::plan_comparison_sort, run_spreadsort,
                                   "Boost " BOOST_LIB_VERSION};
SL_DEFINE_SORTER(sl_pdqsort) = {sl::plan_comparison_sort, run_pdqsort, "Boost " BOOST_LIB_VERSION};
