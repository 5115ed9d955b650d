/* Keeps results that grow by many small allocations within the memory limit. In a container, malloc
 * succeeds beyond the limit and the kernel then kills the process. */
#pragma once

#include <stddef.h>

/* Call before allocating `bytes`. Exits with an error if the available memory is nearly
 * exhausted. */
void cli_check_available_memory(size_t bytes);
