/* Exhaustive enumeration of periodic schedules, for each depth with at most MAX_SCHEDULES. */
#include "enumerate/search/periodic.h"

#include "enumerate/search/evaluator.h"
#include "support/arithmetic.h"
#include "support/error.h"

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const double MAX_SCHEDULES = 1e8;
enum { MAX_BATCH_SIZE = 4096, WORK_PER_BATCH = 1 << 22 };

/* Decodes `index` as `depth` digits in base candidates.count. Returns whether the schedule has
 * every comparator (i, i + 1), which is necessary to sort. */
static bool decode_schedule(const sl_searcher *searcher, uint32_t depth, uint64_t index,
                            sl_schedule *schedule) {
    schedule->depth = depth;
    schedule->period = searcher->options.period;
    uint32_t adjacent_mask = 0;
    for (uint32_t layer = 0; layer < depth; layer++, index /= searcher->candidates.count) {
        schedule->layers[layer] = searcher->candidates.layers[index % searcher->candidates.count];
        adjacent_mask |= sl_get_adjacent_pair_mask(&schedule->layers[layer]);
    }
    return adjacent_mask + 1 == 1U << (searcher->candidates.wire_count - 1);
}

static void evaluate_batch(sl_searcher *searcher, sl_evaluator *evaluators, uint32_t depth,
                           uint64_t first_index, uint64_t count) {
    assert(count <= MAX_BATCH_SIZE);
    const double energy_limit =
        searcher->options.worst_case ? (double)INFINITY : searcher->best_score.step_sum;
    sl_score scores[MAX_BATCH_SIZE];
#pragma omp parallel for schedule(guided)
    for (uint64_t i = 0; i < count; i++) {
        sl_evaluator *evaluator = &evaluators[omp_get_thread_num()];
        scores[i] = decode_schedule(searcher, depth, first_index + i, &evaluator->trial)
                        ? sl_evaluate_trial(searcher, evaluator, 0, energy_limit).score
                        : sl_get_worst_score();
    }
    searcher->work += count * depth;
    for (uint64_t i = 0; i < count; i++) {
        if (!sl_is_better_score(searcher, scores[i], searcher->best_score))
            continue;
        decode_schedule(searcher, depth, first_index + i, &evaluators->trial);
        sl_update_best_schedule(searcher, &evaluators->trial, scores[i]);
    }
}

static sortlab_status enumerate_schedules(sl_searcher *searcher, sl_evaluator *evaluators,
                                          double budget_fraction, sortlab_error *error) {
    const sortlab_search_options *options = &searcher->options;
    const uint64_t batch_size =
        sl_min(MAX_BATCH_SIZE, WORK_PER_BATCH / searcher->model.initial_states.count + 16);
    for (uint32_t depth = options->period; depth <= options->period + options->prefix; depth++) {
        const double approximate_count = pow((double)searcher->candidates.count, depth);
        if (approximate_count > MAX_SCHEDULES)
            return SORTLAB_OK;
        const uint64_t schedule_count = (uint64_t)llround(approximate_count);
        double start_fraction = 0, spent_fraction = 0;
        SL_TRY(sl_update_search_progress(searcher, &start_fraction, error));
        for (uint64_t first_index = 0; first_index < schedule_count; first_index += batch_size) {
            /* Stop early if the projected cost exceeds twice budget_fraction. */
            if (spent_fraction >= budget_fraction ||
                (spent_fraction - start_fraction > budget_fraction / 8 &&
                 (spent_fraction - start_fraction) * approximate_count >
                     2 * budget_fraction * (double)first_index))
                return SORTLAB_OK;
            evaluate_batch(searcher, evaluators, depth, first_index,
                           sl_min(batch_size, schedule_count - first_index));
            SL_TRY(sl_update_search_progress(searcher, &spent_fraction, error));
        }
    }
    searcher->is_exhaustive = true;
    return SORTLAB_OK;
}

sortlab_status sl_enumerate_periodic_schedules(sl_searcher *searcher, double budget_fraction,
                                               sortlab_error *error) {
    assert(searcher->options.period > 0);
    sl_evaluator *evaluators = calloc(searcher->worker_count, sizeof *evaluators);
    if (!evaluators)
        return SL_OUT_OF_MEMORY(error);
    const sortlab_status status = enumerate_schedules(searcher, evaluators, budget_fraction, error);
    for (size_t i = 0; i < searcher->worker_count; i++)
        sl_free_evaluator(&evaluators[i]);
    free(evaluators);
    return status;
}
