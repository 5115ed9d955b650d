/* The algorithms behind sortlab_sort and sortlab_permutation. */
#pragma once

#include "counting/job.h"

extern const sl_algorithm sl_counting_sort, sl_sampled_counting_sort, sl_msd_radix_sort;

/* The number of threads for which sl_counting_sort's histograms stay small relative to the data.
 * The key range must have at most UINT32_MAX buckets. */
uint64_t sl_compute_max_histogram_count(const sl_job *job);
