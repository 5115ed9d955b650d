/* The partial sums of a list of jobs, stored as a JSON file. A checkpoint whose `path` is NULL has
 * no entries and is never saved. */
#pragma once

#include "enumerate/engine.h"

#include <jansson.h>

typedef struct sl_checkpoint {
    const char *path;
    json_t *contents;
    double last_save_time;
} sl_checkpoint;

/* Reads `path` if it exists; otherwise starts an empty checkpoint. Returns SORTLAB_INVALID if the
 * file is corrupt or belongs to other jobs. Call sl_checkpoint_close even after a failure. */
sortlab_status sl_checkpoint_open(sl_checkpoint *checkpoint, const char *path,
                                  const sortlab_steps_job *jobs, size_t job_count,
                                  sortlab_error *error);
void sl_checkpoint_close(sl_checkpoint *checkpoint);

/* Updates the checksum and replaces the file atomically. checkpoint->path must not be NULL. */
sortlab_status sl_checkpoint_write(sl_checkpoint *checkpoint, sortlab_error *error);

/* The progress of one engine on one job: the sums of work units [0, completed_unit_count). */
typedef struct sl_partial_sums {
    size_t job_index;
    const char *engine_name;
    uint64_t unit_count, completed_unit_count;
    uint64_t *sums;
    size_t sum_count;
} sl_partial_sums;

bool sl_checkpoint_has_entry(const sl_checkpoint *checkpoint, size_t job_index,
                             const char *engine_name);

/* Loads completed_unit_count and `sums`, which must be zero on entry, if the checkpoint has an
 * entry for job_index and engine_name. */
sortlab_status sl_checkpoint_restore(const sl_checkpoint *checkpoint, sl_partial_sums *partial_sums,
                                     sortlab_error *error);

/* Stores `partial_sums` and writes the file. Does nothing if work units remain and the last write
 * was less than SAVE_INTERVAL_SECONDS ago. */
sortlab_status sl_checkpoint_save(sl_checkpoint *checkpoint, const sl_partial_sums *partial_sums,
                                  sortlab_error *error);
