/* Allocation of large arrays, and checks against the available memory. */
#pragma once

#include "sortlab/status.h"
#include "support/linkage.h"

#include <stddef.h>
#include <stdint.h>

enum { SL_CACHE_LINE = 64 };

/* Allocates uninitialized memory aligned to a cache line, on huge pages if large. Release it with
 * free. Returns NULL if count * size overflows or allocation fails; a size of 0 succeeds. */
SL_EXTERN void *sl_allocate_array(uint64_t count, size_t size) __attribute__((malloc));

SL_EXTERN uint64_t sl_get_installed_memory(void);

/* The bytes that this process can still allocate: the minimum allowed by the machine's available
 * memory, its cgroups, RLIMIT_AS and RLIMIT_DATA. Without /proc, all installed memory counts as
 * available. */
SL_EXTERN uint64_t sl_get_available_memory(void);

/* Returns SORTLAB_TOO_LARGE if `bytes` exceeds sl_get_available_memory(). The check must precede
 * the allocation, because in a container malloc succeeds and the process is killed later. The
 * message is "DESCRIPTION would need 3 GiB of memory, and 2 GiB is free; HINT". `description` and
 * `hint` may be empty. */
SL_EXTERN sortlab_status sl_check_memory(double bytes, const char *description, const char *hint,
                                         sortlab_error *error);
