/* Builds the input model: the initial states, their weights, and the table of lower bounds. */
#include "enumerate/search/input_model.h"

#include "enumerate/bigint.h"
#include "enumerate/core/input_set.h"
#include "enumerate/word_network_builder.h"
#include "support/arithmetic.h"
#include "support/memory.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Whole inputs are enumerated only if there are at most 2^MAX_ENUMERATED_INPUT_BITS, and their
 * total weight is at most 2^MAX_WEIGHT_BITS, so that sums are exact in a double. */
static const double MAX_ENUMERATED_INPUT_BITS = 17, MAX_WEIGHT_BITS = 44;

/* Building min_steps applies each candidate layer to each state; this limit keeps it under 0.5
 * s. */
static const double MAX_TABLE_WORK = 7e7;

double sl_estimate_unsorted_inputs(const sl_input_model *model, const sl_state_set *state_set) {
    if (model->is_exact)
        return (double)state_set->total_weight;
    /* Near the end an input has few unsorted images, and they are nearly independent, so their
     * count is approximately Poisson distributed. */
    return model->total_input_weight *
           -expm1(-0.8 * (double)state_set->total_weight / model->total_input_weight);
}

static double compute_binomial(double n, uint32_t k) {
    double result = 1;
    for (uint32_t i = 0; i < k; i++)
        result = result * (n - i) / (i + 1);
    return result;
}

static void add_state(sl_state_set *state_set, uint64_t state, uint64_t weight) {
    assert(state_set->count < state_set->capacity);
    state_set->states[state_set->count] = state;
    state_set->total_weight += state_set->weights[state_set->count++] = weight;
}

/* Stratified sampling of the implicit full set: equally many states for each popcount. */
static void sample_all_inputs(const sl_input_model *model, sl_state_set *sample) {
    const sl_input_set permutations = {.wire_count = model->wire_count, .is_random = true};
    const uint32_t samples_per_popcount = SL_SAMPLE_STATE_COUNT / model->wire_count;
    for (uint32_t one_count = 1; one_count < model->wire_count; one_count++) {
        const double weight = (double)model->weight_by_popcount[one_count] *
                              compute_binomial(model->wire_count, one_count);
        for (uint32_t i = 0; i < samples_per_popcount; i++) {
            uint32_t permutation[SORTLAB_MOST_SEARCH_WIRES] = {0};
            sl_generate_input(&permutations, sample->count, permutation, 1);
            uint64_t state = 0;
            for (uint32_t position = 0; position < one_count; position++)
                state |= UINT64_C(1) << permutation[position];
            add_state(sample, state, (uint64_t)(weight / samples_per_popcount) + 1);
        }
    }
}

/* Threshold sampling: a state's inclusion probability is proportional to its weight. The random
 * variate is a hash of the state, so it is the same in every sample. */
bool sl_sample_state_set(const sl_input_model *model, const sl_state_set *source,
                         sl_state_set *sample) {
    assert(sample->count == 0 && sample->total_weight == 0);
    if (!sl_reserve_state_set(sample, 2 * SL_SAMPLE_STATE_COUNT))
        return false;
    if (source->is_implicit_full_set) {
        sample_all_inputs(model, sample);
        return true;
    }
    const uint64_t weight_threshold = source->total_weight / SL_SAMPLE_STATE_COUNT + 1;
    for (size_t i = 0; i < source->count && sample->count < sample->capacity; i++)
        if (sl_scale_to_bound(sl_mix_bits(source->states[i]), weight_threshold) <
            source->weights[i])
            add_state(sample, source->states[i], sl_max(source->weights[i], weight_threshold));
    return true;
}

/* Returns the fraction of the inputs that have a given 0-1 image with `one_count` ones. */
static double compute_image_probability(uint32_t wire_count, uint64_t alphabet_size,
                                        uint32_t one_count) {
    if (!alphabet_size || alphabet_size > 16 * (uint64_t)wire_count)
        return 1 / compute_binomial(wire_count, one_count);
    const double w = (double)alphabet_size, zero_count = wire_count - one_count;
    double probability = 0;
    for (uint64_t threshold = 1; threshold < alphabet_size; threshold++) {
        const double low = (double)threshold / w;
        probability +=
            pow(low, zero_count) * (pow(1 - low, one_count) - pow(1 - low - 1 / w, one_count));
    }
    return probability;
}

static void compute_image_weights(sl_input_model *model, uint64_t alphabet_size) {
    model->is_exact = alphabet_size == 2;
    model->total_input_weight = model->is_exact ? exp2(model->wire_count) : exp2(MAX_WEIGHT_BITS);
    model->initial_states.is_implicit_full_set = true;
    for (uint32_t one_count = 1; one_count < model->wire_count; one_count++) {
        const double weight =
            model->total_input_weight *
            compute_image_probability(model->wire_count, alphabet_size, one_count);
        const uint64_t unsorted_count =
            (uint64_t)compute_binomial(model->wire_count, one_count) - 1;
        model->weight_by_popcount[one_count] = sl_max((uint64_t)llround(weight), 1);
        model->initial_states.total_weight += unsorted_count * model->weight_by_popcount[one_count];
        model->initial_states.count += unsorted_count;
    }
}

/* Enumerates the inputs whose distinct values are exactly 0 to m - 1. Each represents all
 * order-isomorphic inputs, so its weight is C(alphabet_size, m). */
static sortlab_status enumerate_packed_inputs(sl_input_model *model, uint64_t alphabet_size,
                                              uint64_t max_distinct_values, sortlab_error *error) {
    const sl_input_set inputs = {.wire_count = model->wire_count,
                                 .alphabet_size = max_distinct_values};
    const uint64_t input_count = (uint64_t)llround(
        exp2(sl_compute_log2_input_count(model->wire_count, max_distinct_values)));
    sl_state_set *initial_states = &model->initial_states;
    if (!sl_reserve_state_set(initial_states, input_count))
        return SL_OUT_OF_MEMORY(error);
    model->is_exact = true;
    model->image_count =
        (uint32_t)(max_distinct_values ? max_distinct_values : model->wire_count) - 1;
    assert(model->image_count * model->wire_count < 64);
    for (uint32_t image = 0; image < model->image_count; image++)
        model->image_start_mask |= UINT64_C(1) << image * model->wire_count;
    for (uint64_t index = 0; index < input_count; index++) {
        uint32_t values[SORTLAB_MOST_SEARCH_WIRES] = {0}, value_mask = 0;
        sl_generate_input(&inputs, index, values, 1);
        uint64_t state = 0;
        bool is_sorted = true;
        for (uint32_t wire = 0; wire < model->wire_count; wire++) {
            value_mask |= 1U << values[wire];
            state |=
                (model->image_start_mask & ((UINT64_C(1) << values[wire] * model->wire_count) - 1))
                << wire;
            is_sorted &= wire == 0 || values[wire - 1] <= values[wire];
        }
        if (value_mask & (value_mask + 1))
            continue;
        const double weight =
            alphabet_size ? compute_binomial((double)alphabet_size, sl_get_bit_length(value_mask))
                          : 1;
        model->total_input_weight += weight;
        if (!is_sorted)
            add_state(initial_states, state, (uint64_t)weight);
    }
    return SORTLAB_OK;
}

/* Dynamic programming in decreasing order of state: an exchange moves a 1 to a higher bit, so a
 * state's successors are numerically larger. */
static sortlab_status build_min_steps_table(sl_input_model *model,
                                            const sl_candidate_layers *candidates,
                                            sortlab_error *error) {
    enum { MAX_GROUPS = SORTLAB_MOST_SEARCH_WIRES / 2 };
    uint8_t *min_steps = model->min_steps = sl_allocate_array(UINT64_C(1) << model->wire_count, 1);
    sl_word_group *groups = calloc(candidates->count, sizeof *groups * MAX_GROUPS);
    sl_word_group **group_bounds = calloc(candidates->count + 1, sizeof *group_bounds);
    const bool is_allocated = min_steps && groups && group_bounds;
    for (size_t i = 0; is_allocated && i < candidates->count; i++) {
        sortlab_comparator comparators[MAX_GROUPS];
        group_bounds[0] = groups;
        group_bounds[i + 1] =
            group_bounds[i] +
            sl_group_comparators_by_distance(
                sl_convert_matching_to_layer(&candidates->layers[i], comparators), group_bounds[i]);
    }
    for (uint64_t state = sl_get_wire_mask(model->wire_count); is_allocated && state != UINT64_MAX;
         state--) {
        min_steps[state] = sl_find_descents(state, model->wire_count) ? UINT8_MAX : 0;
        for (size_t i = 0; i < candidates->count && min_steps[state] > 1; i++) {
            uint64_t next_state = state;
            sl_apply_groups(group_bounds[i], group_bounds[i + 1], &next_state, 1);
            min_steps[state] = (uint8_t)sl_min(min_steps[state], min_steps[next_state] + 1U);
        }
    }
    free(groups);
    free(group_bounds);
    return is_allocated ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
}

sortlab_status sl_init_input_model(sl_input_model *model, const sl_candidate_layers *candidates,
                                   uint64_t alphabet_size, bool can_pack_images,
                                   sortlab_error *error) {
    *model = (sl_input_model){
        .wire_count = candidates->wire_count, .image_count = 1, .image_start_mask = 1};
    const uint64_t max_distinct_values = sl_min(alphabet_size, candidates->wire_count);
    if (can_pack_images && alphabet_size != 2 &&
        sl_compute_log2_input_count(candidates->wire_count, max_distinct_values) <=
            MAX_ENUMERATED_INPUT_BITS &&
        sl_compute_log2_input_count(candidates->wire_count, alphabet_size) <= MAX_WEIGHT_BITS)
        SL_TRY(enumerate_packed_inputs(model, alphabet_size, max_distinct_values, error));
    else
        compute_image_weights(model, alphabet_size);
    if (candidates->is_complete &&
        exp2(candidates->wire_count) * (double)candidates->count <= MAX_TABLE_WORK)
        return build_min_steps_table(model, candidates, error);
    return SORTLAB_OK;
}

void sl_free_input_model(sl_input_model *model) {
    sl_free_state_set(&model->initial_states);
    free(model->min_steps);
}
