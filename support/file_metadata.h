/* Preserves the metadata of a file that is being replaced. */
#pragma once

#include "sortlab/status.h"

#include <sys/stat.h>

/* Copies the owner, group, mode, ACL and user attributes of the file at `path` to the open file
 * `descriptor`. `original` is the result of stat for `path`. */
sortlab_status sl_copy_file_metadata(int descriptor, const char *path, const struct stat *original,
                                     sortlab_error *error);
