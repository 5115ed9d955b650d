/* Simulated annealing with Metropolis acceptance and geometric cooling. Several annealers run in
 * parallel, and each cooling cycle restarts them from the best schedule so far. */
#include "enumerate/search/annealing.h"

#include "enumerate/search/moves.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/random.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Temperatures are in steps per input. */
static const double INITIAL_TEMPERATURE = 0.01, FINAL_TEMPERATURE = 1e-4;

/* The final fraction of each cooling cycle runs at temperature 0. That optimizes the last layers,
 * whose energy differences are small. */
static const double QUENCH_FRACTION = 0.15;

enum { COOLING_CYCLE_COUNT = 4, WORK_PER_ROUND = 1 << 21 };

/* With options.work the result must not depend on the thread count, so the count is fixed. */
enum { DETERMINISTIC_ANNEALER_COUNT = 4 };

typedef struct annealer_state {
    sl_evaluator evaluator;
    uint64_t rng_state;
    sl_schedule best;
    sl_score best_score;
} annealer_state;

static void update_annealer_best(const sl_searcher *searcher, annealer_state *annealer) {
    if (!sl_is_better_score(searcher, annealer->evaluator.evaluation.score, annealer->best_score))
        return;
    sl_copy_schedule(&annealer->best, &annealer->evaluator.accepted);
    annealer->best_score = annealer->evaluator.evaluation.score;
}

/* Runs WORK_PER_ROUND units of work from `initial_schedule`, or from the last accepted schedule if
 * it is NULL. */
static void run_metropolis_round(const sl_searcher *searcher, annealer_state *annealer,
                                 const sl_schedule *initial_schedule, double temperature) {
    sl_evaluator *evaluator = &annealer->evaluator;
    const sl_search_worker *worker = sl_get_thread_worker(searcher);
    const uint64_t work_limit = worker->work + WORK_PER_ROUND;
    annealer->best_score = sl_get_worst_score();
    if (initial_schedule) {
        sl_copy_schedule(&evaluator->trial, initial_schedule);
        sl_accept_trial(evaluator, 0, sl_evaluate_trial(searcher, evaluator, 0, INFINITY));
        update_annealer_best(searcher, annealer);
    }
    while (worker->work < work_limit && !worker->is_out_of_memory) {
        const uint32_t common_depth = sl_propose_move(searcher, evaluator, &annealer->rng_state);
        const double uniform_sample =
            (double)((sl_draw_random(&annealer->rng_state) >> 11) + 1) * 0x1p-53;
        const double energy_limit =
            evaluator->evaluation.energy -
            temperature * searcher->model.total_input_weight * log(uniform_sample);
        const sl_evaluation evaluation =
            sl_evaluate_trial(searcher, evaluator, common_depth, energy_limit);
        if (evaluation.energy > energy_limit)
            continue;
        sl_accept_trial(evaluator, common_depth, evaluation);
        update_annealer_best(searcher, annealer);
    }
}

/* Builds a periodic schedule by greedy set cover: each layer adds the most comparators (i, i + 1)
 * not yet covered, since a cycle needs all of them to sort. */
static void build_initial_cycle(const sl_searcher *searcher, sl_schedule *cycle) {
    assert(searcher->options.period > 0);
    *cycle = (sl_schedule){.depth = searcher->options.period, .period = searcher->options.period};
    uint32_t adjacent_mask = 0;
    for (uint32_t layer = 0; layer < cycle->depth; layer++) {
        int max_gain = -1;
        if (adjacent_mask + 1 == 1U << (searcher->candidates.wire_count - 1))
            adjacent_mask = 0;
        for (size_t i = 0; i < searcher->candidates.count; i++) {
            const sl_matching *matching = &searcher->candidates.layers[i];
            const int gain =
                __builtin_popcount(sl_get_adjacent_pair_mask(matching) & ~adjacent_mask);
            if (gain > max_gain && (layer > 0 || sl_is_allowed_first_layer(searcher, matching))) {
                max_gain = gain;
                cycle->layers[layer] = *matching;
            }
        }
        adjacent_mask |= sl_get_adjacent_pair_mask(&cycle->layers[layer]);
    }
}

static sortlab_status run_cooling_cycles(sl_searcher *searcher, annealer_state *annealers,
                                         size_t annealer_count, double budget_fraction,
                                         sortlab_error *error) {
    double start_fraction = 0, spent_fraction = 0;
    SL_TRY(sl_update_search_progress(searcher, &start_fraction, error));
    spent_fraction = start_fraction;
    sl_schedule initial_schedule;
    for (int cycle_index = -1;
         spent_fraction < budget_fraction || (cycle_index < 0 && !searcher->best.depth);) {
        const double progress = start_fraction < budget_fraction
                                    ? COOLING_CYCLE_COUNT * (spent_fraction - start_fraction) /
                                          (budget_fraction - start_fraction)
                                    : 0;
        const bool should_restart = (int)progress > cycle_index;
        cycle_index = (int)progress;
        if (should_restart && searcher->best.depth)
            sl_copy_schedule(&initial_schedule, &searcher->best);
        else if (should_restart)
            build_initial_cycle(searcher, &initial_schedule);
        const double cooling_fraction = (progress - cycle_index) / (1 - QUENCH_FRACTION);
        const double temperature =
            cooling_fraction < 1
                ? INITIAL_TEMPERATURE *
                      pow(FINAL_TEMPERATURE / INITIAL_TEMPERATURE, cooling_fraction)
                : 0;
#pragma omp parallel for schedule(dynamic)
        for (size_t i = 0; i < annealer_count; i++)
            run_metropolis_round(searcher, &annealers[i], should_restart ? &initial_schedule : NULL,
                                 temperature);
        SL_TRY(sl_update_search_progress(searcher, &spent_fraction, error));
        for (size_t i = 0; i < annealer_count; i++)
            sl_update_best_schedule(searcher, &annealers[i].best, annealers[i].best_score);
        /* A round can grow each annealer by about two state sets of the maximum size. */
        const size_t growth_bytes = 2 * SL_STATE_BYTES * searcher->max_state_count * annealer_count;
        if (searcher->best.depth &&
            sl_check_memory((double)growth_bytes, "", "", NULL) != SORTLAB_OK)
            break;
    }
    return SORTLAB_OK;
}

size_t sl_get_annealer_count(const sl_searcher *searcher) {
    return searcher->options.work ? DETERMINISTIC_ANNEALER_COUNT : searcher->worker_count;
}

sortlab_status sl_run_simulated_annealing(sl_searcher *searcher, double budget_fraction,
                                          sortlab_error *error) {
    const size_t annealer_count = sl_get_annealer_count(searcher);
    annealer_state *annealers = calloc(annealer_count, sizeof *annealers);
    if (!annealers)
        return SL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < annealer_count; i++)
        annealers[i].rng_state = sl_generate_random(searcher->options.seed, i);
    const sortlab_status status =
        run_cooling_cycles(searcher, annealers, annealer_count, budget_fraction, error);
    for (size_t i = 0; i < annealer_count; i++)
        sl_free_evaluator(&annealers[i].evaluator);
    free(annealers);
    return status;
}
