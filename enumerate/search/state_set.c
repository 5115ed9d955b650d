/* Allocation of state sets and of per-thread scratch. */
#include "enumerate/search/state_set.h"

#include <stdlib.h>

bool sl_reserve_state_set(sl_state_set *state_set, size_t count) {
    if (count <= state_set->capacity)
        return true;
    sl_free_state_set(state_set);
    state_set->states = reallocarray(NULL, count, SL_STATE_BYTES);
    if (!state_set->states)
        return false;
    state_set->weights = state_set->states + count;
    state_set->capacity = count;
    return true;
}

void sl_free_state_set(sl_state_set *state_set) {
    free(state_set->states);
    *state_set = (sl_state_set){0};
}

void sl_free_search_worker(sl_search_worker *worker) {
    free(worker->hash_slots);
    sl_free_state_set(&worker->trial_states);
}
