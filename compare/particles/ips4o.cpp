/* IPS4o, for the particle workload. */
#include "compare/harness/ips4o.hpp"
#include "compare/particles/record.hpp"

namespace {

sortlab_status plan_ips4o(sl_trial *trial, sortlab_error *error) {
    trial->allocated_size = sl::get_ips4o_buffer_bytes();
    return sl::plan_comparison_sort(trial, error);
}

sortlab_status run_ips4o(sl_trial *trial, sortlab_error *error) {
    return sl::sort_records(trial, error, [](auto *begin, auto *end, auto less) {
        sl::sort_with_ips4o(begin, end, less);
    });
}

} // namespace

SL_DEFINE_SORTER(sl_ips4o) = {plan_ips4o, run_ips4o, SL_IPS4O_VERSION};
