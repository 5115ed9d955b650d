/* Reading the files of /proc and /sys. */
#pragma once

#include <stdint.h>

/* Returns the number after `label` on the first line of directory/name that starts with `label`, or
 * `default_value` if there is no such file, line or number. */
uint64_t sl_read_procfs_number(const char *directory, const char *name, const char *label,
                               uint64_t default_value);
