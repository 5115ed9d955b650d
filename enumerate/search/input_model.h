/* The weighted states that represent a search's inputs, and estimates derived from them. */
#pragma once

#include "enumerate/search/candidate_layers.h"
#include "enumerate/search/state_set.h"

typedef struct sl_input_model {
    uint32_t wire_count, image_count;
    uint64_t image_start_mask; /* The bit of wire 0 in each image. */
    double total_input_weight; /* The weight of all inputs, sorted or not. */
    bool is_exact;
    uint64_t weight_by_popcount[SORTLAB_MOST_SEARCH_WIRES + 1];
    sl_state_set initial_states;
    /* If not NULL, min_steps[s] is the minimum number of candidate layers that sort 0-1 state s. */
    uint8_t *min_steps;
} sl_input_model;

/* `can_pack_images` permits an exact model with several images per state. Free `model` even after a
 * failure. */
sortlab_status sl_init_input_model(sl_input_model *model, const sl_candidate_layers *candidates,
                                   uint64_t alphabet_size, bool can_pack_images,
                                   sortlab_error *error);
void sl_free_input_model(sl_input_model *model);

/* Returns the weight of the unsorted inputs: the contribution of `state_set` to step_sum. */
double sl_estimate_unsorted_inputs(const sl_input_model *model, const sl_state_set *state_set);

enum { SL_SAMPLE_STATE_COUNT = 1 << 15 };

/* Fills the empty `sample` with about SL_SAMPLE_STATE_COUNT states of `source`, reweighted to
 * represent all of it. Returns false if out of memory. */
bool sl_sample_state_set(const sl_input_model *model, const sl_state_set *source,
                         sl_state_set *sample);
