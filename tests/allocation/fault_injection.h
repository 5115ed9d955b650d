/* Allocation fault injection. The linker's --wrap option redirects the library's allocator
 * calls. */
#pragma once

#include "sortlab/status.h"

/* Runs `operation` twice for each allocation index: once with only that allocation failing, and
 * once with all later allocations failing too. Each run must return SORTLAB_NO_MEMORY, or check its
 * result and return SORTLAB_OK. */
void inject_allocation_failures(sortlab_status (*operation)(sortlab_error *error));
