/* Dispatches on the value type of the number workload, for the C++ sorters. */
#pragma once

#include "compare/harness/exceptions.hpp"
#include "compare/harness/versions.hpp"

namespace sl {

/* Calls callback(values), where `values` is trial->out cast to the workload's value type. */
template <typename Callback>
sortlab_status visit_values(const sl_trial *trial, sortlab_error *error, Callback callback) {
    const sl_record_layout &layout = trial->workload->layout;
    return catch_exceptions(error, [&] {
        if (!layout.is_floating_point)
            callback(reinterpret_cast<int64_t *>(trial->out));
        else if (layout.size == sizeof(float))
            callback(reinterpret_cast<float *>(trial->out));
        else
            callback(reinterpret_cast<double *>(trial->out));
    });
}

} // namespace sl
