/* Local search with threshold accepting, scored by exact step counts. The approximate input model
 * only filters the moves that are worth an exact count. */
#include "enumerate/search/local_search.h"

#include "enumerate/search/moves.h"
#include "support/error.h"
#include "support/random.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* The model's error in the ratio of two similar schedules' costs seldom exceeds this factor. */
static const double MODEL_ERROR_FACTOR = 1.02;

/* To escape local minima, accept a schedule up to this many steps per input worse than the best. */
static const double ACCEPTANCE_THRESHOLD = 0.002;

/* After MAX_CONSECUTIVE_SKIPS filtered or visited moves, the neighborhood is considered
 * exhausted. */
enum { MAX_CONSECUTIVE_SKIPS = 20000, VISITED_TABLE_SIZE = 1 << 16 };

typedef struct local_search {
    sl_evaluator evaluator;
    uint64_t visited_hashes[VISITED_TABLE_SIZE]; /* A direct-mapped cache of schedule hashes. */
} local_search;

static bool test_and_set_visited(local_search *search, const sl_schedule *schedule) {
    uint64_t hash = 0;
    for (uint32_t layer = 0; layer < schedule->depth; layer++)
        for (size_t wire = 0; wire < SORTLAB_MOST_SEARCH_WIRES; wire++)
            hash = sl_mix_bits(hash + schedule->layers[layer].partner[wire] + 1);
    const bool is_visited = search->visited_hashes[hash % VISITED_TABLE_SIZE] == hash;
    search->visited_hashes[hash % VISITED_TABLE_SIZE] = hash;
    return is_visited;
}

/* Sets score->step_sum to the exact mean step count, not to a sum. */
static sortlab_status compute_exact_score(sl_searcher *searcher, const sl_schedule *schedule,
                                          sl_score *score, sortlab_error *error) {
    sortlab_search_result result;
    SL_TRY(sl_build_search_result(searcher, schedule, &result, error));
    *score = (sl_score){mpq_get_d(result.steps.mean_steps), (uint32_t)result.steps.max_steps};
    sortlab_search_free(&result);
    /* Charge a fixed model of the chains engine's cost. sortlab_steps_forecast depends on the
     * machine, so it would make the search irreproducible. */
    const double wire_count = searcher->candidates.wire_count,
                 alphabet_size = (double)searcher->options.letters;
    const double round_count = alphabet_size > 0 ? fmin(alphabet_size, wire_count) : 4;
    searcher->work += (uint64_t)(2e4 + pow(3, wire_count / 2) * score->max_steps * round_count / 3);
    return SORTLAB_OK;
}

static sortlab_status run_local_search(sl_searcher *searcher, local_search *search,
                                       sortlab_error *error) {
    sl_evaluator *evaluator = &search->evaluator;
    uint64_t rng_state = sl_mix_bits(searcher->options.seed);
    double spent_fraction = 0, exact_count_seconds = 0;
    if (!searcher->options.work)
        SL_TRY(sl_estimate_exact_count_seconds(searcher, &exact_count_seconds, error));
    /* An exact count cannot be interrupted, so start one only if it and the final count both fit in
     * the time limit. */
    const double exact_count_fraction = exact_count_seconds / searcher->options.seconds;
    const double deadline_fraction = 1 - 2 * exact_count_fraction;
    SL_TRY(sl_update_search_progress(searcher, &spent_fraction, error));
    if (spent_fraction + exact_count_fraction >= deadline_fraction)
        return SORTLAB_OK;
    sl_copy_schedule(&evaluator->trial, &searcher->best);
    sl_accept_trial(evaluator, 0, sl_evaluate_trial(searcher, evaluator, 0, INFINITY));
    SL_TRY(compute_exact_score(searcher, &searcher->best, &searcher->best_score, error));
    for (int skip_count = 0;
         spent_fraction < deadline_fraction && skip_count < MAX_CONSECUTIVE_SKIPS;) {
        const uint32_t common_depth = sl_propose_move(searcher, evaluator, &rng_state);
        const sl_evaluation evaluation = sl_evaluate_trial(
            searcher, evaluator, common_depth, MODEL_ERROR_FACTOR * evaluator->evaluation.energy);
        SL_TRY(sl_update_search_progress(searcher, &spent_fraction, error));
        if (!isfinite(evaluation.score.step_sum) ||
            test_and_set_visited(search, &evaluator->trial)) {
            skip_count++;
            continue;
        }
        skip_count = 0;
        sl_score score;
        SL_TRY(compute_exact_score(searcher, &evaluator->trial, &score, error));
        sl_update_best_schedule(searcher, &evaluator->trial, score);
        score.step_sum -= ACCEPTANCE_THRESHOLD * (1 - spent_fraction);
        if (sl_is_better_score(searcher, score, searcher->best_score))
            sl_accept_trial(evaluator, common_depth, evaluation);
    }
    return SORTLAB_OK;
}

sortlab_status sl_run_exact_local_search(sl_searcher *searcher, sortlab_error *error) {
    assert(!searcher->model.is_exact && searcher->best.depth > 0);
    local_search *search = calloc(1, sizeof *search);
    if (!search)
        return SL_OUT_OF_MEMORY(error);
    const sortlab_status status = run_local_search(searcher, search, error);
    sl_free_evaluator(&search->evaluator);
    free(search);
    return status;
}
