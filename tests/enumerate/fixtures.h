/* Fixtures shared by the engine tests. */
#pragma once

#include "sortlab/steps.h"
#include "tests/helpers/gpu.h"

sortlab_network parse_schedule(const char *text, uint32_t wire_count);

/* The network may have any of the three parts, sparse or empty layers, and descending
 * comparators. */
sortlab_network create_random_network(uint64_t seed, uint32_t wire_count, size_t max_until_depth);

/* Fails the test unless the job succeeds. */
sortlab_steps count_steps(sortlab_steps_job job, sortlab_engine engine,
                          sortlab_steps_device device);

/* Compares the exact counts and means, and frees `actual`. `seed` identifies the case in the
 * failure message. */
void expect_equal_results(const sortlab_steps *expected, sortlab_steps actual, uint64_t seed);

void expect_fraction(const mpq_t actual, const char *expected);
