/* File type detection by signature and by extension. */
#pragma once

#include "sortlab/status.h"

#include <stddef.h>

/* The name of the container format whose signature `bytes` has, such as "HDF5"; or NULL. */
const char *sl_detect_container(const char *bytes, size_t size);

/* The extension of `path` with its dot, or "". */
const char *sl_get_extension(const char *path);

/* Both comparisons are case-insensitive. */
bool sl_has_extension(const char *path, const char *extension);
bool sl_has_same_extension(const char *path, const char *other_path);

/* Rejects a `path` whose extension denotes a format other than `format`, which is "npy", "raw",
 * "matrix" (text), or a name from sortlab_format_at. An unknown extension matches every format. */
sortlab_status sl_check_extension(const char *path, const char *format, sortlab_error *error);
