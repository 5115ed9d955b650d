/* Simulated annealing over schedules. */
#pragma once

#include "enumerate/search/searcher.h"

/* Improves searcher->best until `budget_fraction` of the budget is spent. */
sortlab_status sl_run_simulated_annealing(sl_searcher *searcher, double budget_fraction,
                                          sortlab_error *error);

/* Returns the number of schedules that are annealed in parallel. */
size_t sl_get_annealer_count(const sl_searcher *searcher);
