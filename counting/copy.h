/* Parallel memcpy, with non-temporal stores for data that exceeds the cache. */
#pragma once

#include "support/thread_team.h"

void sl_copy_in_parallel(char *destination, const char *source, size_t bytes,
                         sl_thread_team thread_team);
