/* Iterative-widening beam search with branch-and-bound pruning.
 *
 * Each level extends every retained prefix by every candidate layer, and retains the `width`
 * children with the lowest heuristic cost. It prunes duplicate state sets, and children whose lower
 * bound (each input sorted by the layers that are optimal for it alone) cannot beat the best score.
 * A run that discards no other child is exhaustive. */
#include "enumerate/search/beam.h"

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/memory.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* These limit a level's state sets and its child nodes to about 1 GiB each. */
enum { MAX_LEVEL_STATES = 1 << 26, MAX_CHILD_NODES = 1 << 24 };

/* The budget is checked after each batch of about this much work. */
enum { WORK_PER_BATCH = 1 << 22, MIN_BATCH_SIZE = 16 };

/* If both limits are exceeded, children are evaluated on a sample of the parent's state set. */
enum { MAX_UNSAMPLED_CANDIDATES = 8, MAX_UNSAMPLED_STATES = 4 * SL_SAMPLE_STATE_COUNT };

typedef struct beam_node {
    uint32_t parent, layer; /* Indices into the previous level and into candidates.layers. */
    uint32_t state_count;
    bool is_viable;
    double step_sum;       /* The unsorted input counts, summed over the prefix's steps. */
    double heuristic_cost; /* Lower is better. */
    uint64_t hash;
} beam_node;

typedef struct beam_search {
    sl_searcher *searcher;
    size_t width;
    double heuristic_weight; /* The estimated steps per unit of log2(1 + inversions). */
    double budget_fraction;
    bool is_exhaustive, is_budget_exhausted;
    uint32_t depth;
    beam_node *levels[SL_MAX_SEARCH_DEPTH + 1];
    sl_state_set *state_sets; /* Per node of the last level. */
    sl_state_set *samples;    /* Per node; empty if the node is not sampled. */
    size_t node_count;
    size_t max_level_bytes; /* The peak memory of one level. */
} beam_search;

static const sl_state_set *get_state_set(const beam_search *beam, size_t index) {
    return beam->depth ? &beam->state_sets[index] : &beam->searcher->model.initial_states;
}

static const sl_state_set *get_sample_or_state_set(const beam_search *beam, size_t index) {
    return beam->samples[index].count ? &beam->samples[index] : get_state_set(beam, index);
}

static beam_node evaluate_child(const beam_search *beam, uint32_t parent, uint32_t layer) {
    const sl_searcher *searcher = beam->searcher;
    const sl_input_model *model = &searcher->model;
    const sl_matching *matching = &searcher->candidates.layers[layer];
    const sl_state_set *parent_states = get_state_set(beam, parent);
    sl_search_worker *worker = sl_get_thread_worker(searcher);
    beam_node child = {.parent = parent, .layer = layer};
    if (beam->depth ? beam->levels[beam->depth][parent].layer == layer
                    : !sl_is_allowed_first_layer(searcher, matching))
        return child;
    const bool is_sampled = get_sample_or_state_set(beam, parent) != parent_states;
    if (!searcher->kernels->apply_layer(model, get_sample_or_state_set(beam, parent), matching,
                                        &worker->trial_states, worker))
        return child;
    const sl_heuristics heuristics =
        searcher->kernels->compute_heuristics(model, &worker->trial_states);
    worker->work += worker->trial_states.count;
    child.state_count =
        (uint32_t)(is_sampled ? sl_min(parent_states->count, searcher->max_state_count)
                              : worker->trial_states.count);
    child.hash = heuristics.hash;
    child.step_sum = (beam->depth ? beam->levels[beam->depth][parent].step_sum : 0) +
                     sl_estimate_unsorted_inputs(model, parent_states);
    const double unsorted_count = sl_estimate_unsorted_inputs(model, &worker->trial_states);
    const double min_step_sum =
        child.step_sum + (model->is_exact ? heuristics.min_step_sum : unsorted_count);
    const double estimated_remaining_steps =
        (heuristics.min_step_sum + beam->heuristic_weight * heuristics.log_inversion_sum) /
        fmax((double)worker->trial_states.total_weight, 1);
    const sl_score lower_bound = {min_step_sum, beam->depth + 1 + heuristics.min_depth};
    if (searcher->options.worst_case && !searcher->is_breaking_ties) {
        child.is_viable = lower_bound.max_steps < searcher->best_score.max_steps;
        child.heuristic_cost = 4 * log2(1 + (double)worker->trial_states.count) +
                               heuristics.min_depth + estimated_remaining_steps;
    } else {
        child.is_viable = sl_is_better_score(searcher, lower_bound, searcher->best_score);
        child.heuristic_cost = child.step_sum + unsorted_count * estimated_remaining_steps;
    }
    return child;
}

static void update_best_from_leaf(beam_search *beam, beam_node node) {
    const sl_score score = {node.step_sum, beam->depth + 1};
    sl_schedule schedule;
    schedule.depth = score.max_steps;
    schedule.period = 0;
    for (uint32_t depth = beam->depth; depth > 0; node = beam->levels[depth--][node.parent])
        schedule.layers[depth] = beam->searcher->candidates.layers[node.layer];
    schedule.layers[0] = beam->searcher->candidates.layers[node.layer];
    sl_update_best_schedule(beam->searcher, &schedule, score);
}

/* Evaluates all children of the last level, and compacts the viable ones that still have unsorted
 * states to the front of `children`. */
static sortlab_status evaluate_children(beam_search *beam, beam_node *children,
                                        size_t *viable_count, sortlab_error *error) {
    sl_searcher *searcher = beam->searcher;
    const size_t candidate_count = searcher->candidates.count,
                 child_count = beam->node_count * candidate_count;
    *viable_count = 0;
    for (size_t begin = 0, end = 0; begin < child_count && !beam->is_budget_exhausted;
         begin = end) {
        for (uint64_t work = 0;
             end < child_count && (work < WORK_PER_BATCH || end - begin < MIN_BATCH_SIZE);)
            work += get_sample_or_state_set(beam, end++ / candidate_count)->count + 32;
#pragma omp parallel for schedule(guided)
        for (size_t i = begin; i < end; i++)
            children[i] = evaluate_child(beam, (uint32_t)(i / candidate_count),
                                         (uint32_t)(i % candidate_count));
        double spent_fraction = 0;
        SL_TRY(sl_update_search_progress(searcher, &spent_fraction, error));
        for (size_t i = begin; i < end; i++)
            if (children[i].is_viable && children[i].state_count)
                children[(*viable_count)++] = children[i];
            else if (children[i].is_viable)
                update_best_from_leaf(beam, children[i]);
        beam->is_budget_exhausted = spent_fraction >= beam->budget_fraction && searcher->best.depth;
    }
    return SORTLAB_OK;
}

static int compare_doubles(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_by_parent_and_layer(const beam_node *a, const beam_node *b) {
    return a->parent != b->parent ? compare_doubles(a->parent, b->parent)
                                  : compare_doubles(a->layer, b->layer);
}

static int compare_by_hash(const void *first, const void *second) {
    const beam_node *a = first, *b = second;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return a->step_sum != b->step_sum ? compare_doubles(a->step_sum, b->step_sum)
                                      : compare_by_parent_and_layer(a, b);
}

static int compare_by_heuristic_cost(const void *first, const void *second) {
    const beam_node *a = first, *b = second;
    return a->heuristic_cost != b->heuristic_cost
               ? compare_doubles(a->heuristic_cost, b->heuristic_cost)
               : compare_by_parent_and_layer(a, b);
}

/* Deduplicates `children` by hash, sorts them by heuristic cost, and returns how many to retain. */
static size_t select_best_children(beam_search *beam, beam_node *children, size_t child_count) {
    qsort(children, child_count, sizeof *children, compare_by_hash);
    size_t distinct_count = 0, selected_count = 0;
    for (size_t i = 0; i < child_count; i++)
        if (distinct_count == 0 || children[i].hash != children[distinct_count - 1].hash)
            children[distinct_count++] = children[i];
    qsort(children, distinct_count, sizeof *children, compare_by_heuristic_cost);
    size_t state_count = 0;
    for (; selected_count < sl_min(distinct_count, beam->width) && state_count < MAX_LEVEL_STATES;
         selected_count++)
        state_count += children[selected_count].state_count + 8;
    beam->max_level_bytes =
        sl_max(beam->max_level_bytes,
               state_count * SL_STATE_BYTES +
                   beam->node_count * beam->searcher->candidates.count * sizeof(beam_node));
    beam->is_exhaustive &= selected_count == distinct_count;
    beam->searcher->work += 32 * child_count;
    return selected_count;
}

static void free_state_sets(sl_state_set *state_sets, size_t count) {
    for (size_t i = 0; state_sets && i < count; i++)
        sl_free_state_set(&state_sets[i]);
    free(state_sets);
}

static sortlab_status sample_and_evaluate_level(beam_search *beam, beam_node *children,
                                                size_t *viable_count, sortlab_error *error) {
    const sl_searcher *searcher = beam->searcher;
    if ((beam->samples = calloc(beam->node_count, sizeof *beam->samples)) == NULL)
        return SL_OUT_OF_MEMORY(error);
    bool is_sampled = false;
#pragma omp parallel for schedule(guided) reduction(|| : is_sampled)
    for (size_t i = 0; i < beam->node_count; i++)
        if (searcher->candidates.count > MAX_UNSAMPLED_CANDIDATES &&
            get_state_set(beam, i)->count > MAX_UNSAMPLED_STATES) {
            sl_get_thread_worker(searcher)->is_out_of_memory |=
                !sl_sample_state_set(&searcher->model, get_state_set(beam, i), &beam->samples[i]);
            is_sampled = true;
        }
    beam->is_exhaustive &= !is_sampled;
    const sortlab_status status = evaluate_children(beam, children, viable_count, error);
    free_state_sets(beam->samples, beam->node_count);
    return status;
}

static void compute_node_states(const beam_search *beam, beam_node node,
                                sl_state_set *node_states) {
    const sl_searcher *searcher = beam->searcher;
    sl_search_worker *worker = sl_get_thread_worker(searcher);
    const sl_state_set *trial = &worker->trial_states;
    searcher->kernels->apply_layer(&searcher->model, get_state_set(beam, node.parent),
                                   &searcher->candidates.layers[node.layer], &worker->trial_states,
                                   worker);
    worker->is_out_of_memory |= !sl_reserve_state_set(node_states, trial->count);
    if (worker->is_out_of_memory)
        return;
    node_states->count = trial->count;
    node_states->total_weight = trial->total_weight;
    memcpy(node_states->states, trial->states, node_states->count * sizeof *node_states->states);
    memcpy(node_states->weights, trial->weights, node_states->count * sizeof *node_states->weights);
}

static sortlab_status expand_level(beam_search *beam, sortlab_error *error) {
    assert(beam->depth < SL_MAX_SEARCH_DEPTH);
    assert(beam->node_count > 0 && beam->node_count <= beam->width);
    beam_node **level = &beam->levels[beam->depth + 1];
    size_t node_count = 0;
    if ((*level = calloc(beam->node_count, beam->searcher->candidates.count * sizeof **level)) ==
        NULL)
        return SL_OUT_OF_MEMORY(error);
    SL_TRY(sample_and_evaluate_level(beam, *level, &node_count, error));
    node_count = beam->is_budget_exhausted ? 0 : select_best_children(beam, *level, node_count);
    beam_node *resized_level = realloc(*level, (node_count + 1) * sizeof **level);
    *level = resized_level ? resized_level : *level;
    sl_state_set *state_sets = calloc(node_count + 1, sizeof *state_sets);
    if (!state_sets)
        return SL_OUT_OF_MEMORY(error);
#pragma omp parallel for schedule(guided)
    for (size_t i = 0; i < node_count; i++)
        compute_node_states(beam, (*level)[i], &state_sets[i]);
    free_state_sets(beam->state_sets, beam->node_count);
    beam->state_sets = state_sets;
    beam->node_count = node_count;
    beam->depth++;
    return SORTLAB_OK;
}

static sortlab_status run_beam(beam_search *beam, sortlab_error *error) {
    sortlab_status status = SORTLAB_OK;
    while (beam->node_count && status == SORTLAB_OK)
        status = expand_level(beam, error);
    free_state_sets(beam->state_sets, beam->node_count);
    for (size_t depth = 0; depth < SL_LENGTH(beam->levels); depth++)
        free(beam->levels[depth]);
    return status;
}

sortlab_status sl_run_beam_search(sl_searcher *searcher, double budget_fraction,
                                  sortlab_error *error) {
    assert(searcher->options.period == 0);
    static const double heuristic_weights[] = {1, 0.3, 2};
    double spent_fraction = 0, last_round_fraction = 0;
    for (size_t round = 0, width = 1; width * searcher->candidates.count <= MAX_CHILD_NODES &&
                                      spent_fraction + 1.5 * last_round_fraction < budget_fraction;
         round++, width *= 2) {
        beam_search beam = {.searcher = searcher,
                            .width = width,
                            .heuristic_weight =
                                heuristic_weights[round % SL_LENGTH(heuristic_weights)],
                            .budget_fraction = budget_fraction,
                            .is_exhaustive = true,
                            .node_count = 1};
        SL_TRY(run_beam(&beam, error));
        searcher->is_exhaustive = beam.is_exhaustive && !beam.is_budget_exhausted;
        /* The next beam is twice as wide, and stores two levels and the samples of one. */
        if (searcher->is_exhaustive ||
            sl_check_memory(6 * (double)beam.max_level_bytes, "", "", NULL) != SORTLAB_OK)
            break;
        const double previous_fraction = spent_fraction;
        SL_TRY(sl_update_search_progress(searcher, &spent_fraction, error));
        last_round_fraction = spent_fraction - previous_fraction;
    }
    return SORTLAB_OK;
}
