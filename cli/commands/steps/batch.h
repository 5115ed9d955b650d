/* The jobs and results of one `sortlab steps` run, and the queries that its renderers share. */
#pragma once

#include "sortlab/steps.h"

/* Each array has job_count elements. */
typedef struct cli_steps_batch {
    const char **network_names; /* As given on the command line. */
    char **labels;              /* For headings and legends: the name, and the jump if shown. */
    sortlab_steps_job *jobs;
    sortlab_steps *results;
    uint32_t *jumps; /* The distance of the network's diagonal layers; 0 if it has none. */
    size_t job_count;
    bool shows_jumps; /* --jump was given, so tables and plots include the jumps. */
} cli_steps_batch;

bool cli_steps_has_sorted_all_inputs(const sortlab_steps *result);
const char *cli_steps_get_device_name(sortlab_steps_plan plan);

/* Jobs with equal wire count and alphabet size form a group, which shares a table or plot panel. */
bool cli_steps_is_first_in_group(const cli_steps_batch *batch, size_t job_index);

/* Returns the index of the next job in the group of `job_index`, or batch->job_count if none. */
size_t cli_steps_find_next_in_group(const cli_steps_batch *batch, size_t job_index);

typedef struct cli_confidence_interval {
    double low, high;
} cli_confidence_interval;

/* Returns the 95% Wilson score interval for the fraction of inputs that take `step` steps. */
cli_confidence_interval cli_steps_compute_wilson_interval(const sortlab_steps *result, size_t step);
