/* Writes request.offsets for the algorithms whose scan does not produce them. Both functions return
 * the number of out-of-range keys. */
#pragma once

#include "counting/job.h"

/* `bucket_starts` has one entry per bucket of the whole key range, and the end. */
uint64_t sl_write_offsets_from_starts(const sl_job *job, const uint64_t *bucket_starts);

/* Finds each bucket's end in the sorted keys. */
uint64_t sl_write_offsets_from_keys(const sl_job *job, const sl_columns *sorted);
