/* An alternative to a swap pass that moves the misplaced records through scratch. */
#pragma once

#include "counting/job.h"

/* The team scratch that redistribution can use; 0 if the job has too few threads for it. */
size_t sl_compute_redistribute_scratch_bytes(const sl_job *job);

/* Has the effect of sl_swap_with_exact_starts, if the misplaced records fit in the team's scratch.
 * Otherwise it moves nothing and returns false. */
bool sl_redistribute_misplaced(const sl_job *job, sl_thread_team thread_team, sl_digit digit,
                               const uint64_t *bucket_starts);
