/* Runs an engine in short rounds. In a round, each rank processes part of a batch of work units,
 * the ranks all-reduce their sums, and rank 0 saves the checkpoint and reports progress. */
#pragma once

#include "enumerate/checkpoint.h"
#include "enumerate/collectives.h"

/* The state shared by all jobs of one sortlab_steps_count call. */
typedef struct sl_coordinator {
    sortlab_team communicator; /* Its size is at least 1. */
    sortlab_progress progress;
    sl_checkpoint checkpoint;
    double completed_seconds, total_seconds; /* From the plans' estimates, not measured. */
} sl_coordinator;

/* Runs or resumes `task` and stores its results in `totals`. `job_index` selects the checkpoint
 * entry; `estimated_seconds` is the planned duration with all ranks. Collective: every rank returns
 * the same status. `error` must not be NULL. */
sortlab_status sl_run_engine(sl_coordinator *coordinator, const sl_engine_ops *ops, sl_task task,
                             size_t job_index, double estimated_seconds, sl_totals *totals,
                             sortlab_error *error);
