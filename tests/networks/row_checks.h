/* Differential tests of the CPU and GPU row executors against the scalar reference. */
#pragma once

#include "sortlab/rows.h"

/* Runs `network` on rows in host memory. Each array is followed by GUARD_BYTES that must not
 * change. */
typedef void rows_executor(const sortlab_network *network, sortlab_rows_spec spec,
                           const sortlab_rows *rows);

enum { GUARD_BYTES = 64 };

/* `seed` determines the values, and whether the run is in place, an argsort, or misaligned to the
 * vector size. */
void check_rows_against_reference(rows_executor *execute_rows, const sortlab_network *network,
                                  sortlab_rows_spec spec, uint64_t row_count, uint64_t seed);

/* `seed` also determines the network, its sort direction and the spec. */
void check_random_rows_case(rows_executor *execute_rows, uint32_t wire_count, uint64_t seed);
