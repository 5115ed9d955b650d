/* Budget accounting, best-schedule tracking and exact counts, shared by the search strategies. */
#include "enumerate/search/searcher.h"

#include "sortlab/schedule.h"
#include "support/clock.h"
#include "support/error.h"

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* Up to this many wires, every first layer is cheap enough to try. */
enum { MAX_WIRES_FOR_SPARSE_FIRST_LAYER = 16 };

static const sortlab_steps_options cpu_options = {.device = SORTLAB_STEPS_ON_CPU};

sl_search_worker *sl_get_thread_worker(const sl_searcher *searcher) {
    /* Outside the search's parallel regions, omp_get_thread_num() refers to the caller's team. */
    const size_t thread_index =
        omp_get_level() > searcher->caller_omp_level ? (size_t)omp_get_thread_num() : 0;
    assert(thread_index < searcher->worker_count);
    return &searcher->workers[thread_index];
}

sortlab_status sl_update_search_progress(sl_searcher *searcher, double *spent_fraction,
                                         sortlab_error *error) {
    assert(omp_get_level() == searcher->caller_omp_level);
    for (size_t i = 0; i < searcher->worker_count; i++) {
        if (searcher->workers[i].is_out_of_memory)
            return SL_OUT_OF_MEMORY(error);
        searcher->work += searcher->workers[i].work;
        searcher->workers[i].work = 0;
    }
    const sortlab_search_options *options = &searcher->options;
    *spent_fraction =
        options->work ? (double)searcher->work / (double)options->work
                      : (sl_get_monotonic_seconds() - searcher->start_seconds) / options->seconds;
    if (options->progress.report && !searcher->is_canceled)
        searcher->is_canceled =
            !options->progress.report(options->progress.context, fmin(*spent_fraction, 1));
    if (searcher->is_canceled)
        *spent_fraction = INFINITY;
    return SORTLAB_OK;
}

/* Sets the result's schedule and network, which must be freed even after a failure. */
static sortlab_status build_network(const sl_searcher *searcher, const sl_schedule *schedule,
                                    sortlab_search_result *result, sortlab_error *error) {
    *result =
        (sortlab_search_result){.schedule = sl_format_schedule(&searcher->candidates, schedule)};
    if (!result->schedule)
        return SL_OUT_OF_MEMORY(error);
    return sortlab_schedule_parse(
        &result->network, result->schedule,
        (sortlab_schedule_options){.wires = searcher->candidates.wire_count}, error);
}

sortlab_status sl_estimate_exact_count_seconds(const sl_searcher *searcher, double *seconds,
                                               sortlab_error *error) {
    sortlab_search_result result;
    sortlab_status status = build_network(searcher, &searcher->best, &result, error);
    const sortlab_steps_job job = {.network = &result.network,
                                   .letters = searcher->options.letters};
    sortlab_steps_plan plan = {0};
    if (status == SORTLAB_OK)
        status = sortlab_steps_forecast(&job, &cpu_options, &plan, error);
    *seconds = plan.seconds;
    sortlab_network_free(&result.network);
    free(result.schedule);
    return status;
}

sortlab_status sl_build_search_result(const sl_searcher *searcher, const sl_schedule *schedule,
                                      sortlab_search_result *result, sortlab_error *error) {
    sortlab_status status = build_network(searcher, schedule, result, error);
    const sortlab_steps_job job = {.network = &result->network,
                                   .letters = searcher->options.letters};
    if (status == SORTLAB_OK)
        status = sortlab_steps_count(&job, 1, &cpu_options, &result->steps, error);
    if (status != SORTLAB_OK) {
        sortlab_network_free(&result->network);
        free(result->schedule);
    }
    return status;
}

void sortlab_search_free(sortlab_search_result *result) {
    sortlab_steps_free(&result->steps);
    sortlab_network_free(&result->network);
    free(result->schedule);
}

void sl_update_best_schedule(sl_searcher *searcher, const sl_schedule *schedule, sl_score score) {
    assert(omp_get_level() == searcher->caller_omp_level);
    if (!sl_is_better_score(searcher, score, searcher->best_score))
        return;
    assert(isfinite(score.step_sum) && schedule->period == searcher->options.period);
    sl_copy_schedule(&searcher->best, schedule);
    searcher->best_score = score;
}

bool sl_is_allowed_first_layer(const sl_searcher *searcher, const sl_matching *matching) {
    sortlab_comparator comparators[SORTLAB_MOST_SEARCH_WIRES / 2];
    return searcher->candidates.wire_count <= MAX_WIRES_FOR_SPARSE_FIRST_LAYER ||
           sl_convert_matching_to_layer(matching, comparators).size + 1 >= searcher->max_layer_size;
}
