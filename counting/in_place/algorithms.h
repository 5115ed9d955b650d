/* The algorithms behind sortlab_sort_in_place. They sort request.out, keys included. */
#pragma once

#include "counting/job.h"

extern const sl_algorithm sl_partition_sort, sl_american_flag_sort, sl_sampled_american_flag_sort,
    sl_in_place_radix_sort;

/* The largest leaf of sl_in_place_radix_sort, within its scratch limit. */
uint64_t sl_compute_max_in_place_leaf_records(const sl_job *job);
