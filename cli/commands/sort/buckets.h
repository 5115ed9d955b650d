/* The report of `sortlab sort`: each bucket's key, start index and record count. */
#pragma once

#include "sortlab/records.h"

/* `sorted` is the output of the sort by `spec`. */
void cli_print_buckets(const sortlab_sort_spec *spec, const char *sorted, int format);
