/* Evaluates the Cartesian product of two state sets by bit slicing and constant propagation.
 *
 * The inner group's states are bit-sliced, and are combined with one outer state at a time. The
 * outer wires are then constants. A comparator with a constant input reduces to a renaming of
 * wires, so only comparators between two inner values are executed. */
#include "networks/proof/product.h"

#include "networks/proof/bit_planes.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

/* A worker's plane indices: the two constants, then the inner group's wires. */
enum { ZERO_PLANE, ONE_PLANE, FIRST_INNER_PLANE };

/* For fewer state pairs, starting threads takes longer than it saves. */
enum { MIN_PARALLEL_PAIR_COUNT = 1 << 22 };

/* Limits a group and its hash table to about 200 MiB. */
enum { MAX_STATE_WORDS = 1 << 22 };

typedef struct worker_context {
    const sl_bit_plane_kernels *kernels;
    sl_bit_plane *planes;
    uint32_t *plane_indices; /* The plane that holds each wire. */
    sortlab_comparator *active_comparators;
    size_t active_count;
} worker_context;

static bool init_worker(worker_context *worker, const sl_group_product *product) {
    *worker = (worker_context){
        .kernels = SL_ISA_SELECT(sl_bit_plane_kernel_table),
        .planes =
            sl_allocate_array(FIRST_INNER_PLANE + product->inner->wire_count, sizeof(sl_bit_plane)),
        .plane_indices = sl_allocate_array(product->property->wire_count, sizeof(uint32_t)),
        .active_comparators =
            sl_allocate_array(product->comparator_count + 1, sizeof(sortlab_comparator)),
    };
    if (!worker->planes || !worker->plane_indices || !worker->active_comparators)
        return false;
    memset(&worker->planes[ZERO_PLANE], 0, sizeof(sl_bit_plane));
    memset(&worker->planes[ONE_PLANE], 0xFF, sizeof(sl_bit_plane));
    return true;
}

static void free_worker(worker_context *worker) {
    free(worker->planes);
    free(worker->plane_indices);
    free(worker->active_comparators);
}

static const uint64_t *get_state(const sl_wire_group *group, size_t index) {
    return group->states + index * sl_count_state_words(group->wire_count);
}

static uint32_t count_state_ones(const sl_wire_group *group, size_t index) {
    uint32_t one_count = 0;
    for (size_t word = 0; word < sl_count_state_words(group->wire_count); word++)
        one_count += (uint32_t)__builtin_popcountll(get_state(group, index)[word]);
    return one_count;
}

/* Returns the group's states as tiles of `wire_count` planes, or NULL if out of memory. Unused
 * lanes repeat the last state. */
static sl_bit_plane *bit_slice_states(const sl_wire_group *group) {
    const size_t tile_count = sl_divide_up(group->state_count, SL_PLANE_LANES);
    sl_bit_plane *sliced_states =
                     sl_allocate_array(tile_count * group->wire_count, sizeof *sliced_states),
                 bit_matrix[64];
    const sl_bit_plane_kernels *kernels = SL_ISA_SELECT(sl_bit_plane_kernel_table);
    for (size_t tile = 0; sliced_states && tile < tile_count; tile++)
        for (uint32_t first_wire = 0; first_wire < group->wire_count; first_wire += 64) {
            for (size_t lane = 0; lane < SL_PLANE_LANES; lane++)
                bit_matrix[lane % 64].words[lane / 64] =
                    get_state(group, sl_min(tile * SL_PLANE_LANES + lane,
                                            group->state_count - 1))[first_wire / 64];
            kernels->transpose_bits(bit_matrix);
            memcpy(&sliced_states[tile * group->wire_count + first_wire], bit_matrix,
                   sl_min(64, group->wire_count - first_wire) * sizeof *bit_matrix);
        }
    return sliced_states;
}

/* Constant propagation: computes plane_indices and active_comparators for one outer state. */
static void propagate_outer_state(worker_context *worker, const sl_group_product *product,
                                  size_t state_index) {
    const uint64_t *state = get_state(product->outer, state_index);
    uint32_t *plane_indices = worker->plane_indices;
    for (uint32_t i = 0; i < product->inner->wire_count; i++)
        plane_indices[product->inner->wire_indices[i]] = FIRST_INNER_PLANE + i;
    for (uint32_t i = 0; i < product->outer->wire_count; i++)
        plane_indices[product->outer->wire_indices[i]] =
            state[i / 64] >> i % 64 & 1 ? ONE_PLANE : ZERO_PLANE;
    size_t active_count = 0;
    for (size_t i = 0; i < product->comparator_count; i++) {
        const sortlab_comparator comparator = product->comparators[i];
        const uint32_t min = plane_indices[comparator.min], max = plane_indices[comparator.max];
        /* Branchless, because these conditions are unpredictable. */
        const uint32_t swap_mask =
            (min ^ max) & -(uint32_t)((min == ONE_PLANE) | (max == ZERO_PLANE));
        plane_indices[comparator.min] = min ^ swap_mask;
        plane_indices[comparator.max] = max ^ swap_mask;
        worker->active_comparators[active_count] = (sortlab_comparator){min, max};
        active_count += (min >= FIRST_INNER_PLANE) & (max >= FIRST_INNER_PLANE);
    }
    worker->active_count = active_count;
}

static void evaluate_tile(worker_context *worker, const sl_wire_group *inner,
                          const sl_bit_plane *sliced_states, size_t tile) {
    memcpy(&worker->planes[FIRST_INNER_PLANE], &sliced_states[tile * inner->wire_count],
           inner->wire_count * sizeof *sliced_states);
    worker->kernels->apply_comparators(worker->planes, worker->active_comparators,
                                       worker->active_count);
}

/* A hash set with linear probing over the states of `group`. A slot holds a state's index plus one,
 * or 0 if it is empty. */
typedef struct state_set {
    sl_wire_group *group;
    uint32_t *slots;
    size_t slot_count;
} state_set;

static uint32_t *find_slot(const state_set *set, const uint64_t *state, size_t word_count) {
    uint64_t hash = 0;
    for (size_t word = 0; word < word_count; word++)
        hash = sl_mix_bits(hash ^ state[word]);
    for (;; hash++) {
        uint32_t *slot = &set->slots[hash & (set->slot_count - 1)];
        if (!*slot)
            return slot;
        const uint64_t *stored_state = set->group->states + (*slot - 1) * word_count;
        if (stored_state[0] == state[0] &&
            (word_count == 1 || !memcmp(stored_state, state, word_count * sizeof *state)))
            return slot;
    }
}

/* Grows the table so that its load factor is at most 1/2 after `additional_count` insertions. */
static bool reserve_states(state_set *set, size_t additional_count) {
    sl_wire_group *group = set->group;
    if (set->slots && 2 * (group->state_count + additional_count) <= set->slot_count)
        return true;
    const size_t word_count = sl_count_state_words(group->wire_count);
    set->slot_count = (size_t)4 << sl_get_bit_length(group->state_count + additional_count);
    uint64_t *states =
        reallocarray(group->states, set->slot_count / 2, word_count * sizeof *states);
    if (states)
        group->states = states;
    uint32_t *source_pairs =
        reallocarray(group->source_pairs, set->slot_count / 2, sizeof *source_pairs);
    if (source_pairs)
        group->source_pairs = source_pairs;
    free(set->slots);
    set->slots = calloc(set->slot_count, sizeof *set->slots);
    if (!states || !source_pairs || !set->slots)
        return false;
    for (size_t i = 0; i < group->state_count; i++)
        *find_slot(set, get_state(group, i), word_count) = (uint32_t)i + 1;
    return true;
}

static bool insert_tile_states(state_set *set, const worker_context *worker, size_t lane_count,
                               size_t first_source_pair) {
    if (!reserve_states(set, lane_count))
        return false;
    sl_wire_group *group = set->group;
    const size_t word_count = sl_count_state_words(group->wire_count);
    uint64_t *new_states = group->states + group->state_count * word_count;
    for (uint32_t first_wire = 0; first_wire < group->wire_count; first_wire += 64) {
        sl_bit_plane bit_matrix[64];
        for (uint32_t i = first_wire; i < first_wire + 64; i++)
            bit_matrix[i - first_wire] =
                worker->planes[i < group->wire_count ? worker->plane_indices[group->wire_indices[i]]
                                                     : ZERO_PLANE];
        worker->kernels->transpose_bits(bit_matrix);
        for (size_t lane = 0; lane < lane_count; lane++)
            new_states[lane * word_count + first_wire / 64] =
                bit_matrix[lane % 64].words[lane / 64];
    }
    for (size_t lane = 0; lane < lane_count; lane++) {
        uint32_t *slot = find_slot(set, new_states + lane * word_count, word_count);
        if (*slot)
            continue;
        for (size_t word = 0; word < word_count; word++)
            group->states[group->state_count * word_count + word] =
                new_states[lane * word_count + word];
        group->source_pairs[group->state_count++] = (uint32_t)(first_source_pair + lane);
        *slot = (uint32_t)group->state_count;
    }
    return true;
}

/* A stable counting sort. Returns false if out of memory. */
static bool sort_states_by_popcount(sl_wire_group *group) {
    const size_t word_count = sl_count_state_words(group->wire_count);
    size_t *offsets = calloc(group->wire_count + 2, sizeof *offsets);
    uint64_t *states = sl_allocate_array(group->state_count, word_count * sizeof *states);
    uint32_t *source_pairs = sl_allocate_array(group->state_count, sizeof *source_pairs);
    const bool succeeded = offsets && states && source_pairs;
    for (size_t i = 0; succeeded && i < group->state_count; i++)
        offsets[count_state_ones(group, i) + 1]++;
    for (uint32_t one_count = 0; succeeded && one_count < group->wire_count; one_count++)
        offsets[one_count + 1] += offsets[one_count];
    for (size_t i = 0; succeeded && i < group->state_count; i++) {
        const size_t destination = offsets[count_state_ones(group, i)]++;
        memcpy(states + destination * word_count, get_state(group, i), word_count * sizeof *states);
        source_pairs[destination] = group->source_pairs[i];
    }
    free(offsets);
    free(group->states);
    free(group->source_pairs);
    group->states = states;
    group->source_pairs = source_pairs;
    return succeeded;
}

sortlab_status sl_product_collect_states(sl_group_product product, sl_wire_group *group,
                                         sortlab_error *error) {
    const sl_wire_group *inner = product.inner, *outer = product.outer;
    *group = (sl_wire_group){
        .wire_count = inner->wire_count + outer->wire_count, .inner = inner, .outer = outer};
    group->wire_indices = sl_allocate_array(group->wire_count, sizeof *group->wire_indices);
    sl_bit_plane *sliced_states = bit_slice_states(inner);
    state_set set = {.group = group};
    worker_context worker;
    bool succeeded = init_worker(&worker, &product) && sliced_states && group->wire_indices;
    for (uint32_t i = 0; succeeded && i < group->wire_count; i++)
        group->wire_indices[i] = i < inner->wire_count ? inner->wire_indices[i]
                                                       : outer->wire_indices[i - inner->wire_count];
    for (size_t state_index = 0; succeeded && state_index < outer->state_count; state_index++) {
        if (group->state_count * sl_count_state_words(group->wire_count) > MAX_STATE_WORDS ||
            sl_get_monotonic_seconds() > product.property->deadline) {
            group->state_count = 0;
            break;
        }
        propagate_outer_state(&worker, &product, state_index);
        for (size_t first_state = 0; succeeded && first_state < inner->state_count;
             first_state += SL_PLANE_LANES) {
            evaluate_tile(&worker, inner, sliced_states, first_state / SL_PLANE_LANES);
            succeeded = insert_tile_states(&set, &worker,
                                           sl_min(SL_PLANE_LANES, inner->state_count - first_state),
                                           state_index * inner->state_count + first_state);
        }
    }
    free_worker(&worker);
    free(sliced_states);
    free(set.slots);
    return succeeded && sort_states_by_popcount(group) ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
}

/* Follows source_pairs back to an input on the group's wires that produces state `state_index`. */
static void reconstruct_input(const sl_wire_group *group, size_t state_index, uint8_t *input) {
    for (; group->inner; group = group->inner) {
        const size_t source_pair = group->source_pairs[state_index];
        reconstruct_input(group->outer, source_pair / group->inner->state_count, input);
        state_index = source_pair % group->inner->state_count;
    }
    input[group->wire_indices[0]] = (uint8_t)state_index;
}

static size_t find_popcount_lower_bound(const sl_wire_group *group, int64_t one_count) {
    size_t low = 0, high = group->state_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (count_state_ones(group, middle) < one_count)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns an inner state that violates the property together with state `outer_index`, or SIZE_MAX.
 * Only some popcounts need checking: if any input violates cut k, one with exactly k zeros does;
 * and for a symmetric property, so does its mirror image, with k ones, at the mirrored cut. */
static size_t find_failing_inner_state(worker_context *worker, const sl_group_product *product,
                                       const sl_bit_plane *sliced_states, size_t outer_index) {
    const sl_property *property = product->property;
    const int64_t outer_one_count = count_state_ones(product->outer, outer_index);
    const int64_t min_one_count = property->wire_count - property->last_cut;
    const int64_t max_one_count = property->is_symmetric
                                      ? property->wire_count / 2
                                      : property->wire_count - property->first_cut;
    const size_t begin = find_popcount_lower_bound(product->inner, min_one_count - outer_one_count);
    const size_t end =
        find_popcount_lower_bound(product->inner, max_one_count + 1 - outer_one_count);
    if (begin >= end)
        return SIZE_MAX;
    propagate_outer_state(worker, product, outer_index);
    for (size_t tile = begin / SL_PLANE_LANES; tile * SL_PLANE_LANES < end; tile++) {
        evaluate_tile(worker, product->inner, sliced_states, tile);
        const uint32_t lane =
            worker->kernels->find_failing_lane(worker->planes, worker->plane_indices, property);
        if (lane < SL_PLANE_LANES)
            return tile * SL_PLANE_LANES + lane;
    }
    return SIZE_MAX;
}

sortlab_status sl_product_check_property(sl_group_product product, sl_prover_result *result,
                                         sortlab_error *error) {
    sl_bit_plane *sliced_states = bit_slice_states(product.inner);
    if (!sliced_states)
        return SL_OUT_OF_MEMORY(error);
    const size_t inner_count = product.inner->state_count, outer_count = product.outer->state_count;
    /* The lowest failing pair is reported, so the result does not depend on thread scheduling. */
    _Atomic size_t first_failing_pair = SIZE_MAX;
    _Atomic bool timed_out = false, out_of_memory = false;
#pragma omp parallel if (inner_count * outer_count >= MIN_PARALLEL_PAIR_COUNT)
    {
        worker_context worker;
        if (!init_worker(&worker, &product))
            out_of_memory = true;
#pragma omp for schedule(dynamic, 16)
        for (size_t outer_index = 0; outer_index < outer_count; outer_index++) {
            if (out_of_memory || timed_out || first_failing_pair < outer_index * inner_count)
                continue;
            const size_t inner_index =
                find_failing_inner_state(&worker, &product, sliced_states, outer_index);
            if (inner_index != SIZE_MAX) {
#pragma omp critical(sl_first_failure)
                first_failing_pair =
                    sl_min(first_failing_pair, outer_index * inner_count + inner_index);
            }
            if (sl_get_monotonic_seconds() > product.property->deadline)
                timed_out = true;
        }
        free_worker(&worker);
    }
    free(sliced_states);
    if (out_of_memory)
        return SL_OUT_OF_MEMORY(error);
    if (first_failing_pair != SIZE_MAX) {
        reconstruct_input(product.outer, first_failing_pair / inner_count, result->counterexample);
        reconstruct_input(product.inner, first_failing_pair % inner_count, result->counterexample);
        result->verdict = SORTLAB_REFUTED;
    } else if (!timed_out) {
        result->verdict = SORTLAB_PROVED;
    }
    return SORTLAB_OK;
}

void sl_wire_group_free(sl_wire_group *group) {
    free(group->wire_indices);
    free(group->states);
    free(group->source_pairs);
}
