/* Selects the CPU sort's algorithm, and bounds its scratch. */
#pragma once

#include "counting/job.h"

/* Every algorithm that sorts arbitrary input, which excludes sl_presorted_copy. Ends with NULL. */
extern const sl_algorithm *const sl_algorithms[];

/* Returns the fastest algorithm for the job. It may read the input's keys. */
const sl_algorithm *sl_select_algorithm(const sl_job *job);

/* The scratch size of `algorithm` for this job. */
size_t sl_compute_scratch_bytes(const sl_job *job, const sl_algorithm *algorithm);

/* A scratch size for any data and any smaller count, and optionally for any narrower key range.
 * Reads no data. */
size_t sl_compute_max_scratch_bytes(const sl_job *job, bool includes_narrower_ranges);
