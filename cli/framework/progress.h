/* A progress line with the estimated remaining time, shown on standard error if it is a
 * terminal. */
#pragma once

#include "sortlab/status.h"

#include <stddef.h>

/* Starts timing a job, and returns the callback to pass to the library. Its `report` is NULL if
 * standard error is not a terminal. */
sortlab_progress cli_progress_begin(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For jobs whose remaining time is unknown, such as proofs: shows the elapsed time and the count of
 * finished jobs. Any thread may finish a job. */
void cli_progress_begin_timer(const char *label, size_t job_count);
void cli_progress_finish_job(void);

/* Stops the timer thread and clears the line. Safe to call when no job is in progress. */
void cli_progress_end(void);
