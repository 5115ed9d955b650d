/* Local search scored by exact step counts, for approximate input models. */
#pragma once

#include "enumerate/search/searcher.h"

/* Improves searcher->best with the rest of the budget. It may leave a mean instead of a sum in
 * searcher->best_score.step_sum, so it must be the last strategy to run. */
sortlab_status sl_run_exact_local_search(sl_searcher *searcher, sortlab_error *error);
