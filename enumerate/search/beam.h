/* Beam search over non-periodic schedules of the candidate layers. */
#pragma once

#include "enumerate/search/searcher.h"

/* Runs until `budget_fraction` of the budget is spent, or a beam is exhaustive, which sets
 * searcher->is_exhaustive. It finds at least one schedule that sorts, even past the budget. */
sortlab_status sl_run_beam_search(sl_searcher *searcher, double budget_fraction,
                                  sortlab_error *error);
