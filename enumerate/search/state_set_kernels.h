/* The operations on state sets that state_set_isa.c compiles for each ISA level. */
#pragma once

#include "enumerate/search/input_model.h"
#include "support/isa.h"

typedef struct sl_heuristics {
    uint64_t hash;
    double log_inversion_sum; /* The weighted sum of log2(1 + inversions). */
    double min_step_sum;      /* The weighted sum of the lower bounds on the remaining steps. */
    /* The maximum of those lower bounds. */
    uint32_t min_depth;
} sl_heuristics;

typedef struct sl_state_set_kernels {
    /* Applies `matching` to `source`, dropping sorted states and merging duplicates. Returns
     * whether any comparator exchanged. Sets worker->is_out_of_memory if an allocation fails. */
    bool (*apply_layer)(const sl_input_model *model, const sl_state_set *source,
                        const sl_matching *matching, sl_state_set *destination,
                        sl_search_worker *worker);
    sl_heuristics (*compute_heuristics)(const sl_input_model *model, const sl_state_set *state_set);
} sl_state_set_kernels;

SL_ISA_DECLARE(const sl_state_set_kernels, sl_state_set_kernel_table);
