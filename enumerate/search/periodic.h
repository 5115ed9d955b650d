/* Exhaustive enumeration of the periodic schedules of the candidate layers. */
#pragma once

#include "enumerate/search/searcher.h"

/* Runs until `budget_fraction` of the budget is spent, or all schedules are evaluated, which sets
 * searcher->is_exhaustive. It may find no schedule that sorts. */
sortlab_status sl_enumerate_periodic_schedules(sl_searcher *searcher, double budget_fraction,
                                               sortlab_error *error);
