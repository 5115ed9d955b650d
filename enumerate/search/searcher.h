/* The state shared by the search strategies: the problem, the budget, and the best schedule.
 *
 * Only the calling thread modifies it, between parallel loops whose results do not depend on the
 * thread count. A search with options.work is therefore deterministic. */
#pragma once

#include "enumerate/search/state_set_kernels.h"

/* `step_sum` is the number of unsorted inputs before each step, summed over the steps. It is
 * proportional to the mean step count. */
typedef struct sl_score {
    double step_sum;
    uint32_t max_steps;
} sl_score;

typedef struct sl_searcher {
    sortlab_search_options options;
    sl_candidate_layers candidates;
    sl_input_model model;
    const sl_state_set_kernels *kernels;
    sl_search_worker *workers; /* One for each thread. */
    size_t worker_count;
    int caller_omp_level; /* omp_get_level() on entry. */
    /* The size of the largest candidate layer, and the state count after it as the first layer. */
    size_t max_layer_size, max_state_count;

    double start_seconds;
    uint64_t work;
    bool is_canceled;
    bool is_exhaustive;    /* The last strategy covered every schedule of the candidate layers. */
    bool is_breaking_ties; /* The worst case is proved minimal; now minimizing the mean. */

    sl_schedule best; /* Its depth is 0 until one is found. */
    sl_score best_score;
} sl_searcher;

static inline bool sl_is_better_score(const sl_searcher *searcher, sl_score a, sl_score b) {
    return searcher->options.worst_case && a.max_steps != b.max_steps ? a.max_steps < b.max_steps
                                                                      : a.step_sum < b.step_sum;
}

static inline sl_score sl_get_worst_score(void) {
    return (sl_score){__builtin_inf(), UINT32_MAX};
}

sl_search_worker *sl_get_thread_worker(const sl_searcher *searcher);

/* Sums the workers' work, reports progress, and sets `spent_fraction` to the fraction of the budget
 * used, which is >= 1 when the search must end. Fails if a worker ran out of memory. */
sortlab_status sl_update_search_progress(sl_searcher *searcher, double *spent_fraction,
                                         sortlab_error *error);

/* Replaces searcher->best with `schedule` if `score` is better than searcher->best_score. */
void sl_update_best_schedule(sl_searcher *searcher, const sl_schedule *schedule, sl_score score);

/* Estimates the duration of one exact step count of searcher->best. */
sortlab_status sl_estimate_exact_count_seconds(const sl_searcher *searcher, double *seconds,
                                               sortlab_error *error);

/* Sets result->network, result->schedule and result->steps. Free `result` only on success. */
sortlab_status sl_build_search_result(const sl_searcher *searcher, const sl_schedule *schedule,
                                      sortlab_search_result *result, sortlab_error *error);

/* With many wires, a sparse first layer is excluded: it leaves too many states and gives poor
 * schedules. */
bool sl_is_allowed_first_layer(const sl_searcher *searcher, const sl_matching *matching);
