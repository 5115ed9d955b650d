/* sortlab_verify: runs a portfolio of provers in order of estimated cost, and confirms each
 * counterexample by simulation. */
#include "networks/proof/goal.h"
#include "networks/proof/partial_order.h"
#include "networks/proof/reachable_sets.h"
#include "networks/proof/sampling.h"
#include "networks/proof/sat.h"
#include "networks/validate.h"
#include "support/arithmetic.h"

#include <math.h>
#include <stdlib.h>

/* An empirical lower bound on CaDiCaL's time for known sorting networks, which grows about
 * quadratically with their size. Provers that cost a fraction of it run first. */
static double estimate_min_sat_seconds(const sl_property *property) {
    return 4e-4 + 3e-7 * (double)property->comparator_count *
                      (double)sl_min(property->comparator_count, 600);
}

static bool has_only_adjacent_comparators(const sl_property *property) {
    for (size_t i = 0; i < property->comparator_count; i++)
        if (property->comparators[i].max != property->comparators[i].min + 1)
            return false;
    return true;
}

typedef struct proof_state {
    const sl_goal *goal;
    sortlab_method allowed_method, last_method;
    sl_prover_result result;
} proof_state;

/* Returns whether `method` should run: it is allowed, and there is no verdict yet. */
static bool try_select_method(proof_state *state, sortlab_method method) {
    if (state->result.verdict != SORTLAB_UNDECIDED ||
        (state->allowed_method != SORTLAB_ANY_METHOD && state->allowed_method != method))
        return false;
    state->last_method = method;
    return true;
}

static sortlab_status try_sat_prover(proof_state *state, double deadline, sortlab_error *error) {
    if (!try_select_method(state, SORTLAB_SAT))
        return SORTLAB_OK;
    return sl_prove_by_sat(state->goal->property, deadline, state->allowed_method == SORTLAB_SAT,
                           &state->result, error);
}

/* Spends about `budget_seconds` on joins, and as much on the final product. With
 * `may_exceed_budget`, a more expensive product is checked too, but only after CaDiCaL has run for
 * twice its estimated time. The total is then at most 1.5 times that of CaDiCaL alone. */
static sortlab_status try_reachable_sets_prover(proof_state *state, double budget_seconds,
                                                bool may_exceed_budget, sortlab_error *error) {
    if (!try_select_method(state, SORTLAB_SETS))
        return SORTLAB_OK;
    const sl_property *property = state->goal->property;
    sl_reachable_sets sets;
    sortlab_status status = sl_reachable_sets_build(&sets, property, budget_seconds, error);
    const double estimated_seconds = sets.estimated_check_seconds;
    const bool should_check_product =
        estimated_seconds < budget_seconds || (may_exceed_budget && isfinite(estimated_seconds));
    if (status == SORTLAB_OK && should_check_product && estimated_seconds >= 2 * budget_seconds)
        status = try_sat_prover(
            state, fmin(property->deadline, sl_get_monotonic_seconds() + 2 * estimated_seconds),
            error);
    if (status == SORTLAB_OK && should_check_product && try_select_method(state, SORTLAB_SETS))
        status = sl_product_check_property(sets.final_product, &state->result, error);
    sl_reachable_sets_free(&sets);
    return status;
}

static sortlab_status run_prover_portfolio(proof_state *state, sortlab_error *error) {
    const sl_property *property = state->goal->property;
    const double sat_seconds = estimate_min_sat_seconds(property),
                 partial_order_seconds = sl_estimate_partial_order_seconds(property);
    SL_TRY(try_reachable_sets_prover(state, fmin(partial_order_seconds + 5e-4, sat_seconds / 10),
                                     false, error));
    if (try_select_method(state, SORTLAB_SAMPLES))
        SL_TRY(sl_refute_by_sampling(property, &state->result, error));
    if ((partial_order_seconds < sat_seconds || state->allowed_method == SORTLAB_ORDERS) &&
        try_select_method(state, SORTLAB_ORDERS))
        SL_TRY(sl_prove_by_partial_order(property, &state->result, error));
    SL_TRY(try_reachable_sets_prover(
        state, state->allowed_method == SORTLAB_SETS ? 10 : sat_seconds / 2, true, error));
    return try_sat_prover(state, property->deadline, error);
}

static sortlab_status decide_property(proof_state *state, sortlab_error *error) {
    const sl_property *property = state->goal->property;
    if (sl_goal_refute_with_monotone_input(state->goal, false, state->result.counterexample)) {
        state->result.verdict = SORTLAB_REFUTED;
        state->last_method = SORTLAB_SAMPLES;
    } else if (property->first_cut == 0 || property->first_cut == property->wire_count) {
        state->result.verdict = SORTLAB_PROVED; /* One side of the cut is empty. */
    }
    /* A network of adjacent comparators that sorts the reversed input sorts every input (Knuth, The
     * Art of Computer Programming, exercise 5.3.4-36). This holds for each cut separately. */
    if (has_only_adjacent_comparators(property) && try_select_method(state, SORTLAB_ADJACENT)) {
        const bool is_refuted =
            sl_goal_refute_with_monotone_input(state->goal, true, state->result.counterexample);
        if (is_refuted || !state->goal->is_median)
            state->result.verdict = is_refuted ? SORTLAB_REFUTED : SORTLAB_PROVED;
    }
    return run_prover_portfolio(state, error);
}

static sortlab_status verify_goal(const sl_goal *goal, sortlab_method allowed_method,
                                  sortlab_proof *proof, uint8_t *counterexample,
                                  sortlab_error *error) {
    proof_state state = {
        .goal = goal, .allowed_method = allowed_method, .result.counterexample = counterexample};
    SL_TRY(decide_property(&state, error));
    if (state.result.verdict == SORTLAB_REFUTED) {
        if (!sl_goal_confirm_counterexample(goal, counterexample))
            return SL_FAIL(error, SORTLAB_INVALID,
                           "internal error: a counterexample satisfies the goal in simulation");
        for (uint32_t wire = 0; wire < goal->property->wire_count; wire++)
            counterexample[wire] ^= goal->network->largest_first;
    }
    *proof = (sortlab_proof){state.result.verdict, state.last_method};
    return SORTLAB_OK;
}

sortlab_status sortlab_verify(const sortlab_network *network, sortlab_verify_options options,
                              sortlab_proof *proof, uint8_t *counterexample, sortlab_error *error) {
    *proof = (sortlab_proof){0};
    SL_TRY(sl_validate_fixed(network, error));
    if (options.goal == SORTLAB_SELECTS_TOP && (options.top < 1 || options.top > network->wires))
        return SL_FAIL(error, SORTLAB_INVALID,
                       "top %u is out of range; expected 1 to %u, the wire count", options.top,
                       network->wires);
    sl_property property;
    SL_TRY(sl_property_init(&property, network, options, error));
    const sl_goal goal = {network, &property, options.goal == SORTLAB_SELECTS_MEDIAN,
                          calloc(network->wires, sizeof(int64_t))};
    const sortlab_status status =
        goal.values ? verify_goal(&goal, options.method, proof, counterexample, error)
                    : SL_OUT_OF_MEMORY(error);
    free(goal.values);
    sl_property_free(&property);
    return status;
}
