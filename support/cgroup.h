/* The memory limit that a container or a batch system sets. */
#pragma once

#include <stdint.h>

/* The minimum of limit - usage over this process's cgroups (version 1 or 2) and their ancestors, or
 * UINT64_MAX if none has a limit. `root` is prepended to every path; pass "" except in tests. */
uint64_t sl_get_cgroup_available_bytes(const char *root);
