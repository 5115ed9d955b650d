/* Calls IPS4o, the in-place parallel super scalar samplesort, with the OpenMP thread count. */
#pragma once

#include "compare/harness/versions.hpp"

#include <ips4o.hpp>
#include <omp.h>

namespace sl {

/* IPS4o allocates one 2 KiB buffer per thread for each of 512 buckets. */
inline size_t get_ips4o_buffer_bytes() {
    return size_t(omp_get_max_threads()) * 512 * 2048;
}

template <typename Value, typename Less> void sort_with_ips4o(Value *begin, Value *end, Less less) {
    ips4o::parallel::sort(begin, end, less, omp_get_max_threads());
}

} // namespace sl
