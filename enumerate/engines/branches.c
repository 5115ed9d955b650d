/* Enumerates a network's branches and evaluation points, and combines their sums. branches.h has
 * the derivation. */
#include "enumerate/engines/branches.h"

#include "support/arithmetic.h"

#include <assert.h>
#include <stdlib.h>

sortlab_status sl_validate_branch_job(const sortlab_steps_job *job, sortlab_error *error) {
    if (job->samples)
        return SL_FAIL(error, SORTLAB_INVALID, "does not support samples");
    if (job->network->until_depth > 2)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "does not support an until part of %zu layers (maximum 2)",
                       job->network->until_depth);
    return SORTLAB_OK;
}

sl_branch_estimate sl_estimate_branches(sl_network_profile profile) {
    if (profile.loop_step_count == 0)
        return (sl_branch_estimate){1, profile.step_count};
    const double branch_count = 2 * profile.loop_step_count + 1;
    return (sl_branch_estimate){branch_count, branch_count * profile.step_count / 2};
}

static sortlab_status append_evaluation_points(sl_workspace *workspace, sl_branch branch,
                                               bool include_all_steps, sl_evaluation_points *points,
                                               sortlab_error *error) {
    /* Lattice rows are states after the first layer, so labels cannot detect an exchange in it.
     * Express the constraint through ordered_inputs_only instead. */
    if (branch.path.first_step_must_not_exchange && workspace->network.prefix_depth == 0) {
        branch.path.first_step_must_not_exchange = false;
        branch.ordered_inputs_only = true;
    }
    if (branch.counts_deltas_only)
        branch.first_step = workspace->network.prefix_depth + branch.path.loop_step_count;
    SL_TRY(sl_workspace_label_rows(workspace, branch.path, error));
    const sl_word_network *network = &workspace->network;
    const bool has_layers = network->prefix_depth + network->until_depth + network->repeat_depth;
    const uint32_t last_step = (uint32_t)sl_max(sl_workspace_get_last_exchange_step(workspace),
                                                sl_max(branch.first_step, has_layers));
    if (branch.counts_deltas_only && last_step == branch.first_step)
        return SORTLAB_OK;
    sl_evaluation_point *resized_items =
        reallocarray(points->items, points->count + last_step + 1, sizeof *resized_items);
    if (!resized_items)
        return SL_OUT_OF_MEMORY(error);
    points->items = resized_items;
    for (uint32_t step = branch.first_step; step <= last_step; step++)
        if (include_all_steps || step == branch.first_step || step == 1 ||
            workspace->label_present[step])
            points->items[points->count++] = (sl_evaluation_point){branch, step};
    points->last_step = (uint32_t)sl_max(points->last_step, last_step);
    return SORTLAB_OK;
}

sortlab_status sl_find_evaluation_points(sl_workspace *workspace, bool include_all_steps,
                                         sl_evaluation_points *points, sortlab_error *error) {
    assert(workspace->network.until_depth <= 2);
    *points = (sl_evaluation_points){0};
    if (!workspace->network.until_depth)
        return append_evaluation_points(workspace, (sl_branch){0}, include_all_steps, points,
                                        error);

    SL_TRY(
        sl_workspace_label_rows(workspace, (sl_execution_path){.repeats_until_part = true}, error));
    const uint32_t prefix_depth = workspace->network.prefix_depth;
    const uint32_t last_exit_step =
        (uint32_t)sl_max(sl_workspace_get_last_exchange_step(workspace) + 1, prefix_depth + 2) -
        prefix_depth;
    SL_TRY(append_evaluation_points(workspace,
                                    (sl_branch){.path = {1, .first_step_must_not_exchange = true}},
                                    include_all_steps, points, error));
    for (uint32_t exit_step = 2; exit_step <= last_exit_step; exit_step++)
        for (int first_step_must_not_exchange = 0; first_step_must_not_exchange < 2;
             first_step_must_not_exchange++) {
            const sl_branch branch = {
                .path = {exit_step, .first_step_must_not_exchange = first_step_must_not_exchange},
                .is_subtracted = first_step_must_not_exchange,
                .counts_deltas_only = exit_step < last_exit_step};
            SL_TRY(append_evaluation_points(workspace, branch, include_all_steps, points, error));
        }
    return SORTLAB_OK;
}

sortlab_status sl_combine_branch_sums(sl_evaluation_points points, sl_bigint_array sums,
                                      sl_bigint_array *totals, sortlab_error *error) {
    assert(sums.count == points.count);
    assert(points.count > 0 && sl_is_branch_start(&points.items[0]));
    /* Accumulate each step's difference from the previous step, then take prefix sums. */
    SL_TRY(sl_bigint_array_init(totals, points.last_step + 2, error));
    mpz_t delta;
    mpz_init(delta);
    for (size_t i = 0; i < points.count; i++) {
        const sl_evaluation_point *point = &points.items[i];
        if (!sl_is_branch_start(point))
            mpz_sub(delta, sums.values[i], sums.values[i - 1]);
        else if (point->branch.counts_deltas_only)
            continue;
        else
            mpz_set(delta, sums.values[i]);
        if (point->branch.is_subtracted)
            mpz_neg(delta, delta);
        mpz_add(totals->values[point->step], totals->values[point->step], delta);
        if (point->branch.counts_deltas_only)
            mpz_sub(totals->values[point->step + 1], totals->values[point->step + 1], delta);
    }
    mpz_clear(delta);
    for (size_t step = 1; step < totals->count; step++)
        mpz_add(totals->values[step], totals->values[step], totals->values[step - 1]);
    return SORTLAB_OK;
}
