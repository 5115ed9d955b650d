/* The inputs that a schedule prefix has not yet sorted, as distinct weighted states.
 *
 * A state is a 64-bit word of packed 0-1 images (thresholdings) of an input. A binary alphabet
 * needs one image, and a few small problems fit all their images in a word; a weight is then an
 * input count, and costs are exact. Otherwise a state is a single image, weighted by the number of
 * inputs that have it, and costs are approximate. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SL_STATE_BYTES = 2 * sizeof(uint64_t) }; /* A state and its weight. */

typedef struct sl_state_set {
    uint64_t *states, *weights;
    size_t count, capacity;
    uint64_t total_weight;
    /* The set is all unsorted 0-1 inputs; `states` and `weights` are NULL. */
    bool is_implicit_full_set;
} sl_state_set;

/* Ensures a capacity of `count` states. Growing discards the contents. Returns false if out of
 * memory. */
bool sl_reserve_state_set(sl_state_set *state_set, size_t count);
void sl_free_state_set(sl_state_set *state_set);

/* Per-thread scratch and work counter. Zero-initialize. */
typedef struct sl_search_worker {
    _Alignas(64) uint32_t *hash_slots; /* Aligned to prevent false sharing. */
    size_t slot_count;
    sl_state_set trial_states;
    uint64_t work;
    bool is_out_of_memory; /* Sticky; later results are invalid. */
} sl_search_worker;

void sl_free_search_worker(sl_search_worker *worker);
