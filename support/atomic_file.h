/* An output file that is created or replaced atomically.
 *
 * The data is written to an unnamed file (O_TMPFILE), so a killed process leaves no temporary file,
 * and is renamed over the target on commit. On a file system without O_TMPFILE, such as NFS, the
 * file is named `temporary_path` until then, which a signal handler may unlink. */
#pragma once

#include "sortlab/status.h"

#include <limits.h>
#include <stdio.h>

typedef struct sl_atomic_file {
    FILE *stream; /* Write errors are reported by sl_atomic_flush and sl_atomic_commit. */
    const char *path;
    char target_path[PATH_MAX]; /* `path` with symlinks followed. */
    /* Empty if the target is a device, pipe or descriptor, which is written directly. */
    char temporary_path[PATH_MAX + 32];
    bool is_unnamed; /* Opened with O_TMPFILE. */
    /* Calls fsync before the rename. Set if the target exists; the caller may set it too. */
    bool is_durable;
} sl_atomic_file;

/* Follows `path` through symlinks, including a dangling one. Returns false and sets errno on
 * failure. */
bool sl_follow_symlinks(const char *path, char target[PATH_MAX]);

/* `path` must outlive the file. A replaced file keeps its owner, group, mode and ACL; if the
 * process may not set them, the call fails. */
sortlab_status sl_atomic_open(sl_atomic_file *file, const char *path, sortlab_error *error);

/* Flushes the buffered data, so that a later commit only has to rename. On failure, discards the
 * file. */
sortlab_status sl_atomic_flush(sl_atomic_file *file, sortlab_error *error);

/* Flushes, closes and renames the file. On failure, the original file is unchanged. */
sortlab_status sl_atomic_commit(sl_atomic_file *file, sortlab_error *error);

/* Closes the file and removes what was written. */
void sl_atomic_discard(sl_atomic_file *file);
