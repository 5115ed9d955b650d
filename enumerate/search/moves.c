/* Random mutations of a schedule, for simulated annealing and local search. */
#include "enumerate/search/moves.h"

#include "enumerate/core/word_network.h"
#include "support/arithmetic.h"
#include "support/random.h"

#include <assert.h>

static uint32_t draw_random_index(uint64_t *rng_state, size_t choice_count) {
    return (uint32_t)sl_scale_to_bound(sl_draw_random(rng_state), choice_count);
}

static uint32_t draw_random_set_bit(uint64_t *rng_state, uint64_t bits) {
    for (uint32_t skip_count = draw_random_index(rng_state, (size_t)__builtin_popcountll(bits));
         skip_count; skip_count--)
        bits &= bits - 1;
    return (uint32_t)__builtin_ctzll(bits);
}

static void pair_wires(const sl_candidate_layers *candidates, sl_matching *matching, uint32_t a,
                       uint32_t b) {
    const bool exceeds_max_span = sl_max(a, b) - sl_min(a, b) > candidates->max_span;
    matching->partner[a] = (uint8_t)(exceeds_max_span ? a : b);
    matching->partner[b] = (uint8_t)(exceeds_max_span ? b : a);
}

/* 2-opt move: pairs `a` with `b`, and their former partners with each other. */
static void rewire_pair(const sl_candidate_layers *candidates, sl_matching *matching, uint32_t a,
                        uint32_t b) {
    const uint32_t partner_a = matching->partner[a], partner_b = matching->partner[b];
    if (partner_a == b)
        return;
    pair_wires(candidates, matching, partner_a == a ? partner_b : partner_a,
               partner_b == b ? partner_a : partner_b);
    pair_wires(candidates, matching, a, b);
}

/* Usually returns a pair of wires that is inverted in a random state of `state_set`. */
static sortlab_comparator draw_random_comparator(const sl_searcher *searcher,
                                                 const sl_state_set *state_set,
                                                 uint64_t *rng_state) {
    const uint32_t wire_count = searcher->candidates.wire_count;
    uint64_t state = sl_draw_random(rng_state);
    if (!state_set->is_implicit_full_set && state_set->count && draw_random_index(rng_state, 8))
        state = state_set->states[draw_random_index(rng_state, state_set->count)] >>
                draw_random_index(rng_state, searcher->model.image_count) * wire_count;
    const uint64_t zero_mask = ~state & sl_get_wire_mask(wire_count);
    const uint64_t one_mask = state & ((UINT64_C(1) << sl_get_bit_length(zero_mask)) - 1);
    if (!one_mask)
        return (sortlab_comparator){draw_random_index(rng_state, wire_count),
                                    draw_random_index(rng_state, wire_count)};
    const uint32_t one_wire = draw_random_set_bit(rng_state, one_mask);
    const uint64_t reachable_zero_mask =
        zero_mask >> one_wire &
        sl_get_wire_mask((uint32_t)sl_min(searcher->candidates.max_span, wire_count) + 1);
    return (sortlab_comparator){
        one_wire,
        one_wire + draw_random_set_bit(rng_state, reachable_zero_mask ? reachable_zero_mask : 1)};
}

/* Exchanges the partners of wires `a` and `b`. */
static void swap_wires(const sl_candidate_layers *candidates, sl_matching *matching, uint32_t a,
                       uint32_t b) {
    const uint32_t partner_a = matching->partner[a], partner_b = matching->partner[b];
    if (partner_a == b || a == b)
        return;
    pair_wires(candidates, matching, b, partner_a == a ? b : partner_a);
    pair_wires(candidates, matching, a, partner_b == b ? a : partner_b);
}

/* The best networks are often reflection-symmetric, so most mutations are also applied to the
 * mirrored wires. Returns the first changed layer. */
static uint32_t mutate_comparators(const sl_searcher *searcher, sl_evaluator *evaluator,
                                   uint32_t layer, uint64_t *rng_state) {
    const sl_candidate_layers *candidates = &searcher->candidates;
    sl_matching *layers = evaluator->trial.layers;
    sortlab_comparator comparator = draw_random_comparator(
        searcher, sl_get_layer_input_states(searcher, evaluator, layer), rng_state);
    const uint32_t move_kind = draw_random_index(rng_state, 16),
                   side_count = draw_random_index(rng_state, 4) ? 2 : 1;
    const uint32_t first_layer = move_kind == 0 ? draw_random_index(rng_state, layer + 1) : layer;
    const uint32_t last_layer =
        move_kind == 1 ? (uint32_t)sl_min(layer + 1, evaluator->trial.depth - 1) : layer;
    for (uint32_t side = 0; side < side_count; side++) {
        for (uint32_t i = first_layer; i <= last_layer; i++)
            (move_kind <= 1 ? swap_wires : rewire_pair)(candidates, &layers[i], comparator.min,
                                                        comparator.max);
        comparator = (sortlab_comparator){candidates->wire_count - 1 - comparator.max,
                                          candidates->wire_count - 1 - comparator.min};
    }
    return first_layer;
}

/* Deletes, inserts, swaps or replaces a whole layer. Returns the first changed layer. */
static uint32_t mutate_layers(const sl_searcher *searcher, sl_schedule *trial, uint32_t layer,
                              uint64_t *rng_state) {
    assert(layer < trial->depth);
    const uint32_t prefix_depth = trial->depth - trial->period;
    const uint32_t max_prefix_depth =
        trial->period ? searcher->options.prefix : SL_MAX_SEARCH_DEPTH - 1;
    sl_matching *target_layer = &trial->layers[layer];
    const sl_matching random_layer =
        searcher->candidates.layers[draw_random_index(rng_state, searcher->candidates.count)];
    const uint32_t move_kind = draw_random_index(rng_state, 8);
    if (move_kind == 0 && layer < prefix_depth && layer + 1 < trial->depth) {
        memmove(target_layer, target_layer + 1, (--trial->depth - layer) * sizeof *target_layer);
    } else if (move_kind == 1 && layer <= prefix_depth && prefix_depth < max_prefix_depth) {
        memmove(target_layer + 1, target_layer, (trial->depth++ - layer) * sizeof *target_layer);
        *target_layer = random_layer;
    } else if (move_kind <= 3 && layer + 1 < trial->depth) {
        const sl_matching next_layer = target_layer[1];
        target_layer[1] = *target_layer;
        *target_layer = next_layer;
    } else {
        *target_layer = random_layer;
        if (move_kind == 4 && !trial->period) /* Evaluation completes it greedily. */
            trial->depth = layer + 1;
    }
    return layer;
}

uint32_t sl_propose_move(const sl_searcher *searcher, sl_evaluator *evaluator,
                         uint64_t *rng_state) {
    assert(evaluator->accepted.depth > 0);
    sl_schedule *trial = &evaluator->trial;
    sl_copy_schedule(trial, &evaluator->accepted);
    /* Select the first two layers less often: changing them costs the most to re-evaluate. */
    uint32_t layer = draw_random_index(rng_state, trial->depth);
    while (!trial->period && layer < 2 && trial->depth > 2 &&
           draw_random_index(rng_state, 8 - 6 * layer))
        layer = draw_random_index(rng_state, trial->depth);
    if (!searcher->candidates.allows_any_matching || !draw_random_index(rng_state, 32))
        return mutate_layers(searcher, trial, layer, rng_state);
    uint32_t common_depth = mutate_comparators(searcher, evaluator, layer, rng_state);
    while (!draw_random_index(rng_state, 3)) {
        layer = (uint32_t)sl_min(layer + draw_random_index(rng_state, 2), trial->depth - 1);
        common_depth = (uint32_t)sl_min(common_depth,
                                        mutate_comparators(searcher, evaluator, layer, rng_state));
    }
    return common_depth;
}
