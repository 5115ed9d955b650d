/* Incremental schedule evaluation. The state set before each layer is cached, so a move
 * re-evaluates only the layers from the first changed one. */
#pragma once

#include "enumerate/search/searcher.h"

typedef struct sl_prefix_state {
    sl_state_set state_set;
    double step_sum, energy; /* Accumulated over the prefix's steps. */
} sl_prefix_state;

/* `energy` is the annealing objective: step_sum, or a smoothed form of the worst case. */
typedef struct sl_evaluation {
    sl_score score; /* sl_get_worst_score() if the schedule does not sort. */
    double energy;  /* INFINITY if it exceeded energy_limit. */
} sl_evaluation;

/* Zero-initialize. `trial` is the schedule under evaluation. prefixes[i] caches the result of the
 * first i layers of `accepted`, and trial_prefixes[i] that of `trial`. */
typedef struct sl_evaluator {
    sl_schedule accepted, trial;
    sl_prefix_state prefixes[SL_MAX_SEARCH_DEPTH + 1], trial_prefixes[SL_MAX_SEARCH_DEPTH + 1];
    sl_evaluation evaluation;
} sl_evaluator;

/* Evaluates `trial`, whose first `common_depth` layers equal those of `accepted`. A non-periodic
 * trial is modified: layers that exchange nothing are removed, and greedy layers are appended until
 * it sorts. */
sl_evaluation sl_evaluate_trial(const sl_searcher *searcher, sl_evaluator *evaluator,
                                uint32_t common_depth, double energy_limit);

/* Accepts the trial that was just evaluated with the same `common_depth`. */
void sl_accept_trial(sl_evaluator *evaluator, uint32_t common_depth, sl_evaluation evaluation);

/* Returns the state set before `layer` of the accepted schedule. */
const sl_state_set *sl_get_layer_input_states(const sl_searcher *searcher,
                                              const sl_evaluator *evaluator, uint32_t layer);

void sl_free_evaluator(sl_evaluator *evaluator);
