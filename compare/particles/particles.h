/* The particle workload: fixed-size records with an integer key. */
#pragma once

#include "compare/harness/sorter.h"

extern const sl_sorter sl_particle_sorters[]; /* Terminated by an entry with a NULL name. */

/* Configures `workload` to generate Galyuzov's particle records: an int32 key in
 * [-1, key_count - 2], an int32 id and pseudorandom bytes. The caller has set its count,
 * descending, distribution and seed fields. */
void sl_init_particle_workload(sl_workload *workload, size_t record_size, uint64_t key_count);

/* Configures `workload` to use `records`, which must outlive it. The caller has set its descending
 * field. */
sortlab_status sl_init_workload_from_records(sl_workload *workload, const sortlab_sort_spec *spec,
                                             const void *records, sortlab_error *error);
