/* The search's kernels, compiled for each ISA level: bit-parallel application of a layer, with
 * deduplication in a linear-probing hash table, and the beam search heuristics. */
#include "enumerate/search/state_set_kernels.h"

#include "enumerate/word_network_builder.h"
#include "support/arithmetic.h"
#include "support/random.h"

#include <assert.h>
#include <stdlib.h>

enum { BATCH_SIZE = 16 };

/* Setting up a layer costs about as much as applying it to this many states. */
enum { LAYER_SETUP_WORK = 32 };

SL_INLINE bool is_sorted(const sl_input_model *model, uint64_t state) {
    return !((state << 1) & ~state &
             (sl_get_wire_mask(model->wire_count) - 1) * model->image_start_mask);
}

/* Generates the outputs of a first layer directly: each comparator yields 00, 01 (with weight 2) or
 * 11. */
static bool enumerate_first_layer_outputs(const sl_input_model *model, const sl_matching *matching,
                                          sl_state_set *destination) {
    size_t count = 1;
    for (uint32_t wire = 0; wire < model->wire_count; wire++)
        count *= matching->partner[wire] > wire ? 3 : matching->partner[wire] == wire ? 2 : 1;
    if (!sl_reserve_state_set(destination, count))
        return false;
    uint64_t *states = destination->states, *weights = destination->weights;
    states[0] = 0;
    weights[0] = 1;
    for (size_t wire = 0, output_count = 1; wire < model->wire_count; wire++) {
        const uint64_t low = UINT64_C(1) << wire, high = UINT64_C(1) << matching->partner[wire];
        if (high < low)
            continue;
        for (size_t i = 0; i < output_count; i++) {
            states[output_count + i] = states[i] | high | low;
            weights[output_count + i] = weights[i];
        }
        for (size_t i = 0; i < output_count && high > low; i++) {
            states[2 * output_count + i] = states[i] | high;
            weights[2 * output_count + i] = 2 * weights[i];
        }
        output_count *= high > low ? 3 : 2;
    }
    for (size_t i = 0; i < count; i++) {
        if (is_sorted(model, states[i]))
            continue;
        const uint64_t weight =
            weights[i] * model->weight_by_popcount[__builtin_popcountll(states[i])];
        states[destination->count] = states[i];
        destination->total_weight += weights[destination->count++] = weight;
    }
    return true;
}

/* Clears a hash table of 2^hash_bits slots. A slot holds a state's index plus 1, or 0 if empty. */
static bool reset_hash_table(sl_search_worker *worker, unsigned hash_bits) {
    const size_t count = (size_t)1 << hash_bits;
    if (count > worker->slot_count) {
        free(worker->hash_slots);
        worker->hash_slots = malloc(count * sizeof *worker->hash_slots);
        worker->slot_count = worker->hash_slots ? count : 0;
    }
    return worker->hash_slots && memset(worker->hash_slots, 0, count * sizeof *worker->hash_slots);
}

static bool apply_layer(const sl_input_model *shared_model, const sl_state_set *source,
                        const sl_matching *matching, sl_state_set *destination,
                        sl_search_worker *worker) {
    assert(source != destination && !destination->is_implicit_full_set);
    assert(sl_is_valid_matching(matching, shared_model->wire_count));
    const sl_input_model model = {.wire_count = shared_model->wire_count,
                                  .image_start_mask = shared_model->image_start_mask};
    sortlab_comparator comparators[SORTLAB_MOST_SEARCH_WIRES / 2];
    sl_word_group groups[SORTLAB_MOST_SEARCH_WIRES / 2];
    const uint32_t group_count = sl_group_comparators_by_distance(
        sl_convert_matching_to_layer(matching, comparators), groups);
    for (uint32_t i = 0; i < group_count; i++)
        groups[i].lower_wire_mask *= model.image_start_mask;
    destination->count = destination->total_weight = 0;
    if (source->is_implicit_full_set) {
        worker->is_out_of_memory |=
            !enumerate_first_layer_outputs(shared_model, matching, destination);
        worker->work += LAYER_SETUP_WORK + destination->count;
        return group_count > 0;
    }
    worker->work += LAYER_SETUP_WORK + source->count;
    const unsigned hash_bits =
        sl_get_bit_length(source->count) + 2; /* A load factor below 1/4 keeps collisions rare. */
    if (!sl_reserve_state_set(destination, source->count + 1) ||
        !reset_hash_table(worker, hash_bits)) {
        worker->is_out_of_memory = true;
        return true;
    }

    uint32_t *slots = worker->hash_slots, count = 0;
    uint64_t *states = destination->states, *weights = destination->weights, changed_bits = 0,
             total_weight = 0;
    for (size_t begin = 0, end = source->count; begin < end; begin += BATCH_SIZE) {
        const size_t batch_count = sl_min(BATCH_SIZE, end - begin);
        uint64_t batch[BATCH_SIZE] = {0};
        memcpy(batch, source->states + begin,
               batch_count == BATCH_SIZE ? sizeof batch : batch_count * sizeof *batch);
        sl_apply_groups(groups, groups + group_count, batch, BATCH_SIZE);
        for (size_t i = 0; i < batch_count; i++) {
            const uint64_t state = batch[i], weight = source->weights[begin + i];
            changed_bits |= state ^ source->states[begin + i];
            if (is_sorted(&model, state))
                continue;
            /* Whether a state is new is unpredictable, so insertion is branch-free: an empty slot
             * maps to the sentinel states[count]. */
            states[count] = state;
            weights[count] = 0;
            uint64_t slot = state * SL_GOLDEN_RATIO >> (64 - hash_bits);
            uint32_t index = 0;
            for (;; slot = (slot + 1) & ((UINT64_C(1) << hash_bits) - 1)) {
                index = (uint32_t)sl_min(slots[slot] - 1, count);
                if (states[index] == state)
                    break;
            }
            slots[slot] = index + 1;
            count += index == count;
            weights[index] += weight;
            total_weight += weight;
        }
    }
    assert(count <= source->count && total_weight <= source->total_weight);
    destination->count = count;
    destination->total_weight = total_weight;
    return changed_bits != 0;
}

/* The inversion count of a 0-1 state is the total distance of its ones from their sorted
 * positions. */
SL_INLINE unsigned count_inversions(uint32_t state, uint32_t wire_count) {
    static const uint32_t index_bit_masks[] = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00,
                                               0xFFFF0000};
    const unsigned one_count = (unsigned)__builtin_popcount(state);
    unsigned index_sum = 0;
    for (unsigned bit = 0; bit < SL_LENGTH(index_bit_masks); bit++)
        index_sum += (unsigned)__builtin_popcount(state & index_bit_masks[bit]) << bit;
    return one_count * (2 * wire_count - one_count - 1) / 2 - index_sum;
}

/* Approximates log2(1 + inversion_count) from the bit pattern of a float. */
SL_INLINE double approximate_log_inversions(unsigned inversion_count) {
    const float value = (float)(inversion_count + 1);
    int32_t bit_pattern = 0;
    memcpy(&bit_pattern, &value, sizeof bit_pattern);
    return bit_pattern * 0x1p-23 - 127;
}

static sl_heuristics compute_heuristics(const sl_input_model *model,
                                        const sl_state_set *state_set) {
    sl_heuristics heuristics = {0};
    for (size_t i = 0; i < state_set->count; i++) {
        unsigned inversion_count = 0, min_steps = 1;
        for (uint32_t image = 0; image < model->image_count; image++) {
            const uint64_t state = state_set->states[i] >> image * model->wire_count &
                                   sl_get_wire_mask(model->wire_count);
            inversion_count += count_inversions((uint32_t)state, model->wire_count);
            if (model->min_steps)
                min_steps = (unsigned)sl_max(min_steps, model->min_steps[state]);
        }
        const double weight = (double)(int64_t)state_set->weights[i];
        heuristics.hash += sl_mix_bits(state_set->states[i] * SL_GOLDEN_RATIO ^
                                       sl_mix_bits(state_set->weights[i]));
        heuristics.log_inversion_sum += weight * approximate_log_inversions(inversion_count);
        heuristics.min_step_sum += weight * min_steps;
        heuristics.min_depth = (uint32_t)sl_max(heuristics.min_depth, min_steps);
    }
    return heuristics;
}

const sl_state_set_kernels SL_ISA_NAME(sl_state_set_kernel_table) = {apply_layer,
                                                                     compute_heuristics};
