/* The interface of a counting engine. An engine divides a job into numbered work units, each of
 * which adds to a vector of 64-bit sums. Ranks share a job by adding their vectors, and a
 * checkpoint stores the vector after a prefix of the units.
 *
 * The units and the layout of the sums depend only on the job, never on the machine. They are part
 * of the checkpoint format. */
#pragma once

#include "enumerate/bigint.h"
#include "enumerate/core/input_set.h"
#include "sortlab/steps.h"

/* The work that a near-worst-case input causes, for cost estimates. loop_step_count counts the
 * steps in the `until` part. */
typedef struct sl_network_profile {
    double step_count, comparator_count, loop_step_count;
} sl_network_profile;

/* Estimated time on one CPU thread or on the GPU, and estimated memory per rank. */
typedef struct sl_cost {
    double seconds, bytes;
} sl_cost;

/* One engine's execution of one job. */
typedef struct sl_task {
    const sortlab_steps_job *job;
    bool on_gpu;
    /* Set by open_task: */
    uint64_t unit_count;
    uint64_t min_batch_size; /* Smaller batches would underutilize the device. */
    size_t sum_count;
    void *state;
} sl_task;

/* Sums over all inputs. An array indexed by step may be truncated; its last value then applies to
 * all later steps. */
typedef struct sl_totals {
    sl_bigint_array sorted;     /* [t]: the number of inputs sorted within t steps. */
    sl_bigint_array inversions; /* [t]: the inversions after t steps. */
    sl_bigint_array exchanges;  /* [i]: the exchanges of comparator i. */
} sl_totals;

typedef struct sl_engine_ops {
    const char *name; /* Also a key in checkpoint files. */
    /* Fails if the engine does not support the task. The planner prefixes the message with
     * `name`. */
    sortlab_status (*estimate_cost)(const sl_task *task, sl_network_profile profile, sl_cost *cost,
                                    sortlab_error *error);
    sortlab_status (*open_task)(sl_task *task, sortlab_error *error);
    /* Adds the units [first_unit, first_unit + unit_count) to `sums`. Successive calls must have
     * increasing first_unit. */
    sortlab_status (*run_units)(sl_task *task, uint64_t first_unit, uint64_t unit_count,
                                uint64_t *sums, sortlab_error *error);
    sortlab_status (*compute_totals)(const sl_task *task, const uint64_t *sums, sl_totals *totals,
                                     sortlab_error *error);
    void (*close_task)(sl_task *task); /* Also called after open_task fails. */
} sl_engine_ops;

extern const sl_engine_ops sl_scalar_engine, sl_exhaustive_engine, sl_chains_engine;

/* Counts exchanges and inversions for the engines that count only steps. CPU only. */
extern const sl_engine_ops sl_pair_sums_engine;

/* For the engines that simulate each input. */

/* Returns SORTLAB_TOO_LARGE if the job has more than 2^62 inputs. */
sortlab_status sl_init_input_set(const sortlab_steps_job *job, sl_input_set *inputs,
                                 sortlab_error *error);

/* An upper bound on the steps that any input executes, capped at SORTLAB_MOST_STEPS. */
uint32_t sl_get_max_steps(const sortlab_network *network);

/* Sets totals->sorted to the prefix sums of `histogram`, which has max_steps + 2 bins. Fails if the
 * last bin, which counts the inputs that exceeded max_steps, is nonzero. */
sortlab_status sl_accumulate_histogram(const uint64_t *histogram, uint32_t max_steps,
                                       sl_totals *totals, sortlab_error *error);

#define SL_REPORT_STEP_LIMIT(error)                                                                \
    SL_FAIL(error, SORTLAB_TOO_LARGE, "an input takes more than %d steps, the supported maximum",  \
            SORTLAB_MOST_STEPS)
