/* Incremental evaluation of a schedule, with greedy completion of one that does not yet sort. */
#include "enumerate/search/evaluator.h"

#include "enumerate/core/word_network.h"
#include "support/arithmetic.h"

#include <assert.h>
#include <math.h>

const sl_state_set *sl_get_layer_input_states(const sl_searcher *searcher,
                                              const sl_evaluator *evaluator, uint32_t layer) {
    return layer ? &evaluator->prefixes[layer].state_set : &searcher->model.initial_states;
}

/* For each of the first few states, pairs each unmatched 1 with the farthest unmatched 0 above it
 * within max_span. */
static sl_matching build_greedy_matching(const sl_searcher *searcher,
                                         const sl_state_set *state_set) {
    const uint32_t wire_count = searcher->candidates.wire_count;
    sl_matching matching = sl_make_empty_matching();
    uint64_t unmatched_mask = sl_get_wire_mask(wire_count);
    for (size_t i = 0; i < sl_min(state_set->count, wire_count) * searcher->model.image_count;
         i++) {
        const uint64_t state = state_set->states[i / searcher->model.image_count] >>
                               i % searcher->model.image_count * wire_count;
        for (uint32_t one_wire = 0; one_wire < wire_count; one_wire++) {
            const uint64_t span_mask =
                sl_get_wire_mask((uint32_t)sl_min(searcher->candidates.max_span, wire_count) + 1);
            const uint64_t zero_mask = (~state & unmatched_mask) >> one_wire & span_mask;
            if (!((state & unmatched_mask) >> one_wire & 1) || !zero_mask)
                continue;
            const uint32_t zero_wire = one_wire + sl_get_bit_length(zero_mask) - 1;
            matching.partner[one_wire] = (uint8_t)zero_wire;
            matching.partner[zero_wire] = (uint8_t)one_wire;
            unmatched_mask ^= UINT64_C(1) << one_wire | UINT64_C(1) << zero_wire;
        }
    }
    return matching;
}

static sl_matching select_greedy_layer(const sl_searcher *searcher, const sl_state_set *state_set) {
    if (searcher->candidates.allows_any_matching)
        return build_greedy_matching(searcher, state_set);
    sl_search_worker *worker = sl_get_thread_worker(searcher);
    size_t best_index = 0;
    double min_cost = INFINITY;
    for (size_t i = 0; i < searcher->candidates.count && min_cost > 0; i++) {
        if (!searcher->kernels->apply_layer(&searcher->model, state_set,
                                            &searcher->candidates.layers[i], &worker->trial_states,
                                            worker))
            continue;
        const sl_heuristics heuristics =
            searcher->kernels->compute_heuristics(&searcher->model, &worker->trial_states);
        if (heuristics.min_step_sum + heuristics.log_inversion_sum < min_cost) {
            min_cost = heuristics.min_step_sum + heuristics.log_inversion_sum;
            best_index = i;
        }
    }
    return searcher->candidates.layers[best_index];
}

/* Adds to `prefix` the cost of one step whose unsorted inputs are `state_set`. */
static void add_step_cost(const sl_searcher *searcher, const sl_state_set *state_set,
                          sl_prefix_state *prefix) {
    const double unsorted_count = sl_estimate_unsorted_inputs(&searcher->model, state_set);
    prefix->step_sum += unsorted_count;
    /* For the worst-case goal, a step costs less energy the fewer states need it, which guides
     * annealing toward eliminating the last step. */
    const double state_count = (double)state_set->count;
    prefix->energy += searcher->options.worst_case
                          ? searcher->model.total_input_weight * 0.25 * log2(1 + state_count) /
                                (4 + log2(1 + state_count))
                          : unsorted_count;
}

/* Repeats the periodic layers, starting from the state set after the trial's last layer, until all
 * states are sorted or a whole cycle exchanges nothing. */
static sl_evaluation evaluate_cycles(const sl_searcher *searcher, sl_evaluator *evaluator,
                                     sl_prefix_state current_prefix, double energy_limit) {
    assert(evaluator->trial.period > 0 && evaluator->trial.depth + 2 <= SL_MAX_SEARCH_DEPTH);
    const sl_schedule *trial = &evaluator->trial;
    sl_prefix_state *prefixes = evaluator->trial_prefixes + trial->depth;
    const sl_state_set *input_states = &prefixes[0].state_set;
    uint32_t step = 0;
    for (uint32_t unchanged_step_count = 0; input_states->count; step++) {
        if (unchanged_step_count == trial->period)
            return (sl_evaluation){sl_get_worst_score(), searcher->model.total_input_weight *
                                                             (1e6 + (double)input_states->count)};
        add_step_cost(searcher, input_states, &current_prefix);
        if (current_prefix.energy > energy_limit)
            return (sl_evaluation){sl_get_worst_score(), INFINITY};
        sl_state_set *output_states = &prefixes[1 + step % 2].state_set;
        const sl_matching *matching =
            &trial->layers[trial->depth - trial->period + step % trial->period];
        unchanged_step_count =
            searcher->kernels->apply_layer(&searcher->model, input_states, matching, output_states,
                                           sl_get_thread_worker(searcher))
                ? 0
                : unchanged_step_count + 1;
        input_states = output_states;
    }
    return (sl_evaluation){{current_prefix.step_sum, trial->depth + step}, current_prefix.energy};
}

sl_evaluation sl_evaluate_trial(const sl_searcher *searcher, sl_evaluator *evaluator,
                                uint32_t common_depth, double energy_limit) {
    assert(common_depth <= evaluator->accepted.depth && common_depth <= evaluator->trial.depth);
    assert(memcmp(evaluator->trial.layers, evaluator->accepted.layers,
                  common_depth * sizeof(sl_matching)) == 0);
    sl_schedule *trial = &evaluator->trial;
    const sl_state_set *input_states = sl_get_layer_input_states(searcher, evaluator, common_depth);
    sl_prefix_state current_prefix = evaluator->prefixes[common_depth];
    uint32_t step = common_depth, max_steps = evaluator->evaluation.score.max_steps;
    while (trial->period ? step < trial->depth : input_states->count > 0) {
        assert(step < SL_MAX_SEARCH_DEPTH);
        if (step == trial->depth)
            trial->layers[trial->depth++] = input_states->is_implicit_full_set
                                                ? searcher->candidates.layers[0]
                                                : select_greedy_layer(searcher, input_states);
        sl_prefix_state *next_prefix = &evaluator->trial_prefixes[step + 1];
        next_prefix->step_sum = current_prefix.step_sum;
        next_prefix->energy = current_prefix.energy;
        add_step_cost(searcher, input_states, next_prefix);
        if (next_prefix->energy > energy_limit ||
            (step == 0 && !sl_is_allowed_first_layer(searcher, trial->layers)))
            return (sl_evaluation){sl_get_worst_score(), INFINITY};
        if (!searcher->kernels->apply_layer(&searcher->model, input_states, &trial->layers[step],
                                            &next_prefix->state_set,
                                            sl_get_thread_worker(searcher)) &&
            !trial->period) {
            memmove(trial->layers + step, trial->layers + step + 1,
                    (--trial->depth - step) * sizeof(sl_matching));
            continue;
        }
        step++;
        max_steps = input_states->count ? step : max_steps;
        current_prefix = *next_prefix;
        input_states = &next_prefix->state_set;
    }
    if (input_states->count)
        return evaluate_cycles(searcher, evaluator, current_prefix, energy_limit);
    trial->depth = step;
    return (sl_evaluation){{current_prefix.step_sum, trial->period ? max_steps : step},
                           current_prefix.energy};
}

void sl_accept_trial(sl_evaluator *evaluator, uint32_t common_depth, sl_evaluation evaluation) {
    sl_copy_schedule(&evaluator->accepted, &evaluator->trial);
    for (uint32_t step = common_depth + 1; step <= evaluator->accepted.depth; step++) {
        const sl_prefix_state previous_prefix = evaluator->prefixes[step];
        evaluator->prefixes[step] = evaluator->trial_prefixes[step];
        evaluator->trial_prefixes[step] = previous_prefix;
    }
    evaluator->evaluation = evaluation;
}

void sl_free_evaluator(sl_evaluator *evaluator) {
    for (size_t step = 0; step <= SL_MAX_SEARCH_DEPTH; step++) {
        sl_free_state_set(&evaluator->prefixes[step].state_set);
        sl_free_state_set(&evaluator->trial_prefixes[step].state_set);
    }
}
