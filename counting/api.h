/* The entry point behind the public sort calls, for tests and benchmarks. */
#pragma once

#include "counting/job.h"

/* Runs `operation` as its public call does. `index_size` applies to a permutation only. Returns
 * SORTLAB_INVALID if control->algorithm is set and does not support the request. */
sortlab_status sl_run_sort(const sortlab_sort_spec *spec, sortlab_operation operation,
                           const void *in, void *out, size_t index_size, sl_sort_control *control,
                           sortlab_error *error);
