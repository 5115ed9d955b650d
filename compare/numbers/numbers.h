/* The number workload: one array of signed values, regenerated for each round. */
#pragma once

#include "compare/harness/sorter.h"

extern const sl_sorter sl_number_sorters[]; /* Terminated by an entry with a NULL name. */

typedef enum sl_number_type { SL_DOUBLE, SL_FLOAT, SL_LONG, SL_NUMBER_TYPE_COUNT } sl_number_type;
extern const char *const sl_number_type_names[]; /* NULL-terminated. */

/* The caller has set the workload's count, distribution and seed fields. */
void sl_init_number_workload(sl_workload *workload, sl_number_type type);
