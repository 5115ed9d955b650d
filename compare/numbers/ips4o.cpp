/* IPS4o, for the number workload. */
#include "compare/harness/ips4o.hpp"
#include "compare/numbers/values.hpp"

static sortlab_status plan_ips4o(sl_trial *trial, sortlab_error * /*error*/) {
    trial->allocated_size = sl::get_ips4o_buffer_bytes();
    return SORTLAB_OK;
}

static sortlab_status run_ips4o(sl_trial *trial, sortlab_error *error) {
    return sl::visit_values(trial, error, [&](auto *values) {
        sl::sort_with_ips4o(values, values + trial->count, std::less<>());
    });
}

SL_DEFINE_SORTER(sl_ips4o_numbers) = {plan_ips4o, run_ips4o, SL_IPS4O_VERSION};
