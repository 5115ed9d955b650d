/* Runs record sort cases on the CPU, with or without a forced algorithm. It does not use Criterion.
 */
#pragma once

#include "counting/job.h"
#include "tests/helpers/records.h"

/* Checks the case against the reference, and returns `control` with its outputs set. */
sl_sort_control check_cpu_sort(sort_case test, sl_sort_control control);

/* Forces each algorithm that supports the case in turn. Returns bit i set if sl_algorithms[i] ran.
 */
unsigned check_supported_algorithms(sort_case test);

/* The smallest record count whose output exceeds the cache. */
static inline uint64_t get_min_streaming_count(size_t record_size) {
    return SL_STREAMING_THRESHOLD_BYTES / record_size + 1;
}
