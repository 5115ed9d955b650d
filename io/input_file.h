/* A memory-mapped input file, with detection of concurrent modification. */
#pragma once

#include "sortlab/status.h"

#include <stddef.h>
#include <sys/stat.h>

typedef struct sl_input_file {
    const char *path, *bytes;
    size_t size;
    void *mapping, *snapshot; /* `bytes` is the snapshot if there is one, else the mapping. */
    int descriptor;           /* Open while there is a mapping. */
    struct stat status;       /* At the time of opening. */
} sl_input_file;

/* Maps a regular file. Reading the mapping raises SIGBUS if the file shrinks. */
sortlab_status sl_map_input(sl_input_file *file, const char *path, sortlab_error *error);

/* Replaces `bytes` by a private copy. An algorithm that reads its input twice requires this,
 * because other processes' writes are visible through the mapping. */
sortlab_status sl_snapshot_input(sl_input_file *file, sortlab_error *error);

/* Fails if the file's size or modification time has changed, or if it differs from the snapshot.
 * Accepts a zeroed `file`. */
sortlab_status sl_check_input_unchanged(const sl_input_file *file, sortlab_error *error);

/* Accepts a zeroed `file`. */
void sl_close_input(sl_input_file *file);
