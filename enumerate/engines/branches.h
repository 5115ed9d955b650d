/* Inclusion-exclusion over the exit step of the `until` loop. It expresses a sum over all inputs as
 * a signed sum over branches, each of which follows a fixed sl_execution_path.
 *
 * Let Q(s) be the set of inputs for which loop step s makes no exchange. An input is in Q(s) if and
 * only if all its 0-1 threshold images are. With at most two layers in the loop, Q(s) is a subset
 * of Q(s+1) for s >= 2. So the inputs that exit at step 1 are Q(1), and those that exit at step s >
 * 1 are H(s) - H(s-1), where H(s) = Q(s) - intersection(Q(s), Q(1)) and H(1) is empty.
 *
 * Each H(s) thus appears twice: added on path s, and subtracted on path s+1, where its inputs pass
 * through the same states one step later. The two terms reduce to the difference between
 * consecutive steps. */
#pragma once

#include "enumerate/engine.h"
#include "enumerate/engines/workspace.h"

typedef struct sl_branch {
    sl_execution_path path;
    bool is_subtracted;
    bool counts_deltas_only;  /* Only step-to-step differences after first_step contribute. */
    bool ordered_inputs_only; /* Admits only inputs for which the first layer makes no exchange. */
    uint32_t first_step;
} sl_branch;

/* Rejects a job that the lattice cannot count: one with samples, or with until_depth > 2. */
sortlab_status sl_validate_branch_job(const sortlab_steps_job *job, sortlab_error *error);

/* The estimated number of branches, and their total step count. */
typedef struct sl_branch_estimate {
    double branch_count, step_count;
} sl_branch_estimate;
sl_branch_estimate sl_estimate_branches(sl_network_profile profile);

/* A step of a branch at which its sum may change. */
typedef struct sl_evaluation_point {
    sl_branch branch;
    uint32_t step;
} sl_evaluation_point;

/* Sorted by branch, then by step. */
typedef struct sl_evaluation_points {
    sl_evaluation_point *items;
    size_t count;
    uint32_t last_step;
} sl_evaluation_points;

/* Lists, for each branch, the steps at which some input becomes sorted or, with
 * `include_all_steps`, every step up to the last exchange. Free points->items even after a
 * failure. */
sortlab_status sl_find_evaluation_points(sl_workspace *workspace, bool include_all_steps,
                                         sl_evaluation_points *points, sortlab_error *error);

/* Given sums.values[i], the sum at points.items[i], allocates `totals` and sets totals->values[t]
 * to the sum over all inputs at step t. */
sortlab_status sl_combine_branch_sums(sl_evaluation_points points, sl_bigint_array sums,
                                      sl_bigint_array *totals, sortlab_error *error);

static inline bool sl_is_branch_start(const sl_evaluation_point *point) {
    return point->step == point->branch.first_step;
}
