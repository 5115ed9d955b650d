/* Chooses the order in which wire groups are joined, within a time budget. */
#include "networks/proof/reachable_sets.h"

#include "support/arithmetic.h"
#include "support/error.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* The cost model, for AVX2. It affects only the order in which provers are tried. */
static const double seconds_per_stored_word = 10e-9;
static const double seconds_per_lane_comparison = 1.6e-12;
static const double seconds_per_scalar_operation = 2e-9;

static double count_state_pairs(const sl_wire_group *a, const sl_wire_group *b) {
    return (double)a->state_count * (double)b->state_count;
}

static double count_product_words(const sl_wire_group *a, const sl_wire_group *b) {
    return count_state_pairs(a, b) * (double)sl_count_state_words(a->wire_count + b->wire_count);
}

/* Returns the other wire of `wire`'s next comparator if that is the next comparator of both, else
 * `wire`. */
static uint32_t get_ready_partner(const sl_reachable_sets *sets, uint32_t wire) {
    const sl_property *property = sets->property;
    if (sets->partner_cursors[wire] == property->partner_offsets[wire + 1])
        return wire;
    const uint32_t partner = property->partners[sets->partner_cursors[wire]];
    return property->partners[sets->partner_cursors[partner]] == wire ? partner : wire;
}

/* Assigns the wires of `a` and `b` to `joined`. Returns their product, with every comparator that
 * becomes ready on those wires, in topological order. */
static sl_group_product join_groups(sl_reachable_sets *sets, const sl_wire_group *a,
                                    const sl_wire_group *b, sl_wire_group *joined) {
    sl_group_product product = {sets->property, a, b, sets->ready_comparators, 0};
    if (a->state_count < b->state_count)
        product.inner = b, product.outer = a;
    size_t queue_tail = 0;
    for (uint32_t i = 0; i < a->wire_count + b->wire_count; i++) {
        const uint32_t wire =
            i < a->wire_count ? a->wire_indices[i] : b->wire_indices[i - a->wire_count];
        sets->group_by_wire[wire] = joined;
        sets->wire_queue[queue_tail++] = wire;
    }
    /* With a FIFO queue, consecutive comparators are independent, and the CPU overlaps them. */
    for (size_t queue_head = 0; queue_head < queue_tail; queue_head++) {
        const uint32_t wire = sets->wire_queue[queue_head], partner = get_ready_partner(sets, wire);
        if (partner == wire || sets->group_by_wire[partner] != joined)
            continue;
        sets->ready_comparators[product.comparator_count++] =
            wire < partner ? (sortlab_comparator){wire, partner}
                           : (sortlab_comparator){partner, wire};
        sets->partner_cursors[wire]++, sets->partner_cursors[partner]++;
        sets->wire_queue[queue_tail++] = wire;
        sets->wire_queue[queue_tail++] = partner;
    }
    return product;
}

typedef struct group_pair {
    const sl_wire_group *a, *b;
} group_pair;

/* The pair of groups with the smallest product that a ready comparator connects, or {0}. */
static group_pair find_cheapest_join(const sl_reachable_sets *sets) {
    group_pair best = {0};
    for (uint32_t wire = 0; wire < sets->property->wire_count; wire++) {
        const sl_wire_group *a = sets->group_by_wire[wire],
                            *b = sets->group_by_wire[get_ready_partner(sets, wire)];
        if (a != b && (!best.a || count_state_pairs(a, b) < count_state_pairs(best.a, best.b)))
            best = (group_pair){a, b};
    }
    return best;
}

static group_pair find_two_smallest_groups(const sl_reachable_sets *sets) {
    group_pair best = {0};
    for (uint32_t wire = 0; wire < sets->property->wire_count; wire++) {
        const sl_wire_group *group = sets->group_by_wire[wire];
        if (group->wire_indices[0] != wire)
            continue;
        if (!best.a || group->state_count < best.a->state_count)
            best = (group_pair){group, best.a};
        else if (!best.b || group->state_count < best.b->state_count)
            best.b = group;
    }
    assert(best.a && best.b);
    return best;
}

static bool init_sets(sl_reachable_sets *sets, const sl_property *property) {
    const size_t wire_count = property->wire_count;
    *sets = (sl_reachable_sets){
        .property = property,
        .groups = calloc(2 * wire_count, sizeof *sets->groups),
        .group_by_wire = calloc(wire_count, sizeof *sets->group_by_wire),
        .partner_cursors = calloc(wire_count, sizeof *sets->partner_cursors),
        .wire_queue = calloc(wire_count + 2 * property->comparator_count, sizeof *sets->wire_queue),
        .ready_comparators =
            calloc(property->comparator_count + 1, sizeof *sets->ready_comparators),
        .estimated_check_seconds = INFINITY,
    };
    if (!sets->groups || !sets->group_by_wire || !sets->partner_cursors || !sets->wire_queue ||
        !sets->ready_comparators)
        return false;
    for (uint32_t wire = 0; wire < wire_count; wire++) {
        sl_wire_group *group = sets->group_by_wire[wire] = &sets->groups[sets->group_count++];
        *group = (sl_wire_group){
            malloc(sizeof(uint32_t)), 1, 2, calloc(2, sizeof(uint64_t)), NULL, NULL, NULL};
        if (!group->wire_indices || !group->states)
            return false;
        group->wire_indices[0] = wire;
        group->states[1] = 1;
        sets->partner_cursors[wire] = property->partner_offsets[wire];
    }
    return true;
}

static double estimate_product_seconds(sl_group_product product, double evaluated_fraction) {
    const double operation_count =
        (double)product.comparator_count + product.inner->wire_count + product.outer->wire_count;
    return evaluated_fraction * operation_count * (double)product.outer->state_count *
           (seconds_per_scalar_operation +
            (double)product.inner->state_count * seconds_per_lane_comparison);
}

/* Heuristic: enumeration is unlikely to finish if a large join keeps at least 1/8 of its pairs
 * while the product of all groups still has over 2^38 states. */
static bool is_intractable(const sl_reachable_sets *sets, const sl_wire_group *joined) {
    const double pair_count = count_state_pairs(joined->inner, joined->outer);
    if (pair_count < 4096 || (double)joined->state_count < pair_count / 8)
        return false;
    double total_state_count = 1;
    for (uint32_t wire = 0; wire < sets->property->wire_count; wire++)
        if (sets->group_by_wire[wire]->wire_indices[0] == wire)
            total_state_count *= (double)sets->group_by_wire[wire]->state_count;
    return total_state_count > 0x1p38;
}

sortlab_status sl_reachable_sets_build(sl_reachable_sets *sets, const sl_property *property,
                                       double budget_seconds, sortlab_error *error) {
    if (!init_sets(sets, property))
        return SL_OUT_OF_MEMORY(error);
    for (uint32_t remaining_group_count = property->wire_count; remaining_group_count > 2;
         remaining_group_count--) {
        group_pair next_join = find_cheapest_join(sets);
        if (!next_join.a ||
            count_product_words(next_join.a, next_join.b) * seconds_per_stored_word >
                budget_seconds)
            next_join = find_two_smallest_groups(sets);
        sl_wire_group *joined = &sets->groups[sets->group_count];
        const sl_group_product product = join_groups(sets, next_join.a, next_join.b, joined);
        const double word_count = count_product_words(next_join.a, next_join.b);
        budget_seconds -= word_count * seconds_per_stored_word +
                          estimate_product_seconds(product, 1) +
                          property->wire_count * seconds_per_scalar_operation;
        if (budget_seconds < 0 || count_state_pairs(next_join.a, next_join.b) > INT32_MAX)
            return SORTLAB_OK;
        sets->group_count++;
        SL_TRY(sl_product_collect_states(product, joined, error));
        if (joined->state_count == 0 || is_intractable(sets, joined))
            return SORTLAB_OK;
    }
    const group_pair final_join = find_two_smallest_groups(sets);
    sets->final_product =
        join_groups(sets, final_join.a, final_join.b, &sets->groups[sets->group_count]);
    sets->estimated_check_seconds =
        estimate_product_seconds(sets->final_product, property->is_symmetric ? 0.6 : 1);
    return SORTLAB_OK;
}

void sl_reachable_sets_free(sl_reachable_sets *sets) {
    for (size_t i = 0; i < sets->group_count; i++)
        sl_wire_group_free(&sets->groups[i]);
    free(sets->groups);
    free(sets->group_by_wire);
    free(sets->partner_cursors);
    free(sets->wire_queue);
    free(sets->ready_comparators);
}
