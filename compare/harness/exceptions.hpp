/* Converts C++ exceptions to a sortlab_status. */
#pragma once

#include "support/error.h"

#include <exception>

namespace sl {

/* Exceptions must not propagate into the C caller. */
template <typename Callback>
sortlab_status catch_exceptions(sortlab_error *error, Callback callback) {
    try {
        callback();
        return SORTLAB_OK;
    } catch (const std::exception &caught_exception) {
        return SL_FAIL(error, SORTLAB_NO_MEMORY, "failed: %s", caught_exception.what());
    }
}

} // namespace sl
