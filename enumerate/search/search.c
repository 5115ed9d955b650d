/* sortlab_search: validates the options and divides the budget among the strategies. Beam search or
 * periodic enumeration runs first, then simulated annealing unless that was exhaustive, then local
 * search if the input model is approximate. */
#include "sortlab/search.h"

#include "enumerate/search/annealing.h"
#include "enumerate/search/beam.h"
#include "enumerate/search/evaluator.h"
#include "enumerate/search/local_search.h"
#include "enumerate/search/periodic.h"
#include "sortlab/schedule.h"
#include "support/arithmetic.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

static sortlab_status validate_options(const sortlab_search_options *options,
                                       sortlab_error *error) {
    if (options->wires < 2 || options->wires > SORTLAB_MOST_SEARCH_WIRES)
        return SL_FAIL(error, options->wires < 2 ? SORTLAB_INVALID : SORTLAB_TOO_LARGE,
                       "wires is %u; expected 2 to %d wires", options->wires,
                       SORTLAB_MOST_SEARCH_WIRES);
    if (options->letters == 1 || options->letters > SORTLAB_MOST_LETTERS)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "options->letters is %" PRIu64
                       "; expected 2 to 2^32, or SORTLAB_PERMUTATIONS",
                       options->letters);
    if ((uint64_t)options->period + options->prefix > SORTLAB_MOST_SEARCH_PERIOD)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "period + prefix is %u + %u; expected at most %d layers", options->period,
                       options->prefix, SORTLAB_MOST_SEARCH_PERIOD);
    if (options->prefix && !options->period)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "prefix is %u, but period is 0; a prefix requires a period",
                       options->prefix);
    if (!(options->seconds >= 0))
        return SL_FAIL(error, SORTLAB_INVALID, "options->seconds is %g; expected >= 0",
                       options->seconds);
    if (options->layers > SORTLAB_ANY_LAYERS)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "options->layers is %d; expected a sortlab_layer_set, 0 to %d",
                       (int)options->layers, SORTLAB_ANY_LAYERS);
    return SORTLAB_OK;
}

/* Sets max_layer_size and max_state_count, and checks that the state sets fit in memory. The sets
 * after the first layer are the largest; a thread holds about four, and an annealer six. */
static sortlab_status check_search_memory(sl_searcher *searcher, sortlab_error *error) {
    for (size_t i = 0; i < searcher->candidates.count; i++) {
        sortlab_comparator comparators[SORTLAB_MOST_SEARCH_WIRES / 2];
        searcher->max_layer_size =
            sl_max(searcher->max_layer_size,
                   sl_convert_matching_to_layer(&searcher->candidates.layers[i], comparators).size);
    }
    const double state_count =
        exp2(searcher->candidates.wire_count) * pow(0.75, (double)searcher->max_layer_size);
    searcher->max_state_count = (size_t)state_count;
    const size_t state_set_count = 4 * searcher->worker_count + 6 * sl_get_annealer_count(searcher);
    return sl_check_memory(SL_STATE_BYTES * state_count * (double)state_set_count, "this search",
                           "try fewer threads or wires, or layers with more comparators", error);
}

/* Scores `schedule` with the current model, and keeps it if it is the best. */
static sortlab_status evaluate_schedule(sl_searcher *searcher, const sl_schedule *schedule,
                                        sortlab_error *error) {
    sl_evaluator *evaluator = calloc(1, sizeof *evaluator);
    if (!evaluator)
        return SL_OUT_OF_MEMORY(error);
    sl_copy_schedule(&evaluator->trial, schedule);
    sl_update_best_schedule(searcher, &evaluator->trial,
                            sl_evaluate_trial(searcher, evaluator, 0, INFINITY).score);
    sl_free_evaluator(evaluator);
    free(evaluator);
    return searcher->workers->is_out_of_memory ? SL_OUT_OF_MEMORY(error) : SORTLAB_OK;
}

/* Beam search seldom matches the depth of Batcher's network, so evaluate that as a candidate. */
static sortlab_status evaluate_batcher_network(sl_searcher *searcher, sortlab_error *error) {
    sortlab_network batcher;
    SL_TRY(sortlab_schedule_parse(
        &batcher, "batcher", (sortlab_schedule_options){.wires = searcher->candidates.wire_count},
        error));
    sl_schedule schedule = {0};
    for (size_t i = 0; i < batcher.depth; i++)
        schedule.layers[schedule.depth++] =
            sl_convert_layer_to_matching(batcher.layers[i], searcher->candidates.max_span);
    sortlab_network_free(&batcher);
    return evaluate_schedule(searcher, &schedule, error);
}

/* Annealing leaves comparators that never exchange. They add no steps, but they add hardware. */
static sortlab_status remove_redundant_comparators(sl_searcher *searcher, sortlab_error *error) {
    sl_search_worker *worker = searcher->workers;
    sl_state_set state_sets[2] = {0};
    const sl_state_set *input_states = &searcher->model.initial_states;
    for (uint32_t layer = 0; layer < searcher->best.depth; layer++) {
        sl_matching *matching = &searcher->best.layers[layer];
        for (uint8_t wire = 0; layer > 0 && wire < searcher->candidates.wire_count; wire++) {
            sortlab_comparator comparator = {wire, matching->partner[wire]};
            if (comparator.max <= comparator.min)
                continue;
            const sl_matching single_comparator = sl_convert_layer_to_matching(
                (sortlab_layer){&comparator, 1}, searcher->candidates.wire_count);
            if (searcher->kernels->apply_layer(&searcher->model, input_states, &single_comparator,
                                               &worker->trial_states, worker))
                continue;
            matching->partner[comparator.min] = (uint8_t)comparator.min;
            matching->partner[comparator.max] = (uint8_t)comparator.max;
        }
        searcher->kernels->apply_layer(&searcher->model, input_states, matching,
                                       &state_sets[layer % 2], worker);
        input_states = &state_sets[layer % 2];
    }
    sl_free_state_set(&state_sets[0]);
    sl_free_state_set(&state_sets[1]);
    return worker->is_out_of_memory ? SL_OUT_OF_MEMORY(error) : SORTLAB_OK;
}

/* Whether the last strategy ruled out every schedule that scores better under the model. */
static bool is_search_space_exhausted(const sl_searcher *searcher) {
    for (size_t i = 0; i < searcher->candidates.count; i++)
        if (!sl_is_allowed_first_layer(searcher, &searcher->candidates.layers[i]))
            return false;
    return searcher->is_exhaustive && searcher->candidates.is_complete;
}

static bool is_optimal(const sl_searcher *searcher) {
    return is_search_space_exhausted(searcher) && searcher->model.is_exact;
}

/* Returns the fraction of the budget for model-guided search. Exact local search gets the rest. */
static double get_model_budget_fraction(const sl_searcher *searcher) {
    return searcher->model.is_exact ? 1 : 0.6;
}

/* Minimizes the mean among the schedules with the minimum worst case. The 0-1 inputs determine the
 * worst case, but the mean depends on whole inputs, so the model is rebuilt. */
static sortlab_status break_ties_by_mean(sl_searcher *searcher, sortlab_error *error) {
    const sortlab_search_options *options = &searcher->options;
    const bool was_exact = searcher->model.is_exact;
    searcher->is_breaking_ties = true;
    if (!was_exact) {
        sl_free_input_model(&searcher->model);
        SL_TRY(sl_init_input_model(&searcher->model, &searcher->candidates, options->letters, true,
                                   error));
        searcher->best_score = sl_get_worst_score();
        SL_TRY(evaluate_schedule(searcher, &searcher->best, error));
    }
    /* Periodic enumeration has already compared the means under an equivalent model. */
    if (options->period && searcher->model.is_exact == was_exact)
        return SORTLAB_OK;
    searcher->is_exhaustive = false;
    return (options->period ? sl_enumerate_periodic_schedules : sl_run_beam_search)(
        searcher, get_model_budget_fraction(searcher), error);
}

static sortlab_status run_search(sl_searcher *searcher, sortlab_search_result *result,
                                 sortlab_error *error) {
    const sortlab_search_options *options = &searcher->options;
    SL_TRY(sl_init_candidate_layers(&searcher->candidates, options, error));
    SL_TRY(check_search_memory(searcher, error));
    SL_TRY(sl_init_input_model(&searcher->model, &searcher->candidates, options->letters,
                               !options->worst_case, error));
    /* Only annealing reaches layers outside the candidates. If there are such layers it gets most
     * of the budget, except above 20 wires, where its moves are too slow. */
    const double model_fraction = get_model_budget_fraction(searcher);
    const double budget_fraction = model_fraction * (searcher->candidates.is_complete ? 0.7
                                                     : options->wires > 20            ? 0.5
                                                                                      : 0.2);
    SL_TRY((options->period ? sl_enumerate_periodic_schedules
                            : sl_run_beam_search)(searcher, budget_fraction, error));
    if (searcher->candidates.allows_any_matching && !options->period)
        SL_TRY(evaluate_batcher_network(searcher, error));
    if (!(searcher->is_exhaustive && searcher->candidates.is_complete))
        SL_TRY(sl_run_simulated_annealing(searcher, model_fraction, error));
    if (!searcher->best.depth)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "%s schedule of these layers with a period of %u sorts; try a longer period",
                       is_search_space_exhausted(searcher) ? "no" : "found no", options->period);
    if (options->worst_case && is_search_space_exhausted(searcher))
        SL_TRY(break_ties_by_mean(searcher, error));
    if (!searcher->model.is_exact)
        SL_TRY(sl_run_exact_local_search(searcher, error));
    if (searcher->candidates.allows_any_matching && !options->period)
        SL_TRY(remove_redundant_comparators(searcher, error));
    SL_TRY(sl_build_search_result(searcher, &searcher->best, result, error));
    assert(mpz_sgn(result->steps.unsorted) == 0);
    result->optimal = is_optimal(searcher);
    result->has_optimal_max_steps = searcher->is_breaking_ties;
    result->work = searcher->work;
    return SORTLAB_OK;
}

sortlab_status sortlab_search(const sortlab_search_options *options, sortlab_search_result *result,
                              sortlab_error *error) {
    SL_TRY(validate_options(options, error));
    sl_searcher searcher = {.options = *options,
                            .kernels = SL_ISA_SELECT(sl_state_set_kernel_table),
                            .worker_count = (size_t)omp_get_max_threads(),
                            .caller_omp_level = omp_get_level(),
                            .start_seconds = sl_get_monotonic_seconds(),
                            .best_score = sl_get_worst_score()};
    if (options->seconds == 0)
        searcher.options.seconds = SORTLAB_DEFAULT_SEARCH_SECONDS;
    searcher.workers = sl_allocate_array(searcher.worker_count, sizeof *searcher.workers);
    if (!searcher.workers)
        return SL_OUT_OF_MEMORY(error);
    memset(searcher.workers, 0, searcher.worker_count * sizeof *searcher.workers);
    const sortlab_status status = run_search(&searcher, result, error);
    for (size_t i = 0; i < searcher.worker_count; i++)
        sl_free_search_worker(&searcher.workers[i]);
    free(searcher.workers);
    sl_free_input_model(&searcher.model);
    sl_free_candidate_layers(&searcher.candidates);
    return status;
}
