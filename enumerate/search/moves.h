/* The neighborhood of a schedule, for simulated annealing and local search. */
#pragma once

#include "enumerate/search/evaluator.h"

/* Sets evaluator->trial to a random mutation of evaluator->accepted. Returns the length of an
 * unchanged prefix, which is less than the depth of either schedule. */
uint32_t sl_propose_move(const sl_searcher *searcher, sl_evaluator *evaluator, uint64_t *rng_state);
