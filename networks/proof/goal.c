/* Simulation of single inputs against a goal, and construction of 0-1 counterexamples. */
#include "networks/proof/goal.h"

#include "support/arithmetic.h"

static void run_network_ascending(const sl_goal *goal) {
    sortlab_network ascending = *goal->network;
    ascending.largest_first = false;
    sortlab_network_steps(&ascending, goal->values, NULL);
}

/* The smallest and largest of the values 0 .. n-1 that the goal allows on an output wire. */
typedef struct value_range {
    int64_t min, max;
} value_range;

static value_range get_allowed_range(const sl_goal *goal, uint32_t wire) {
    const sl_property *property = goal->property;
    const value_range full_range = {0, property->wire_count - 1};
    if (wire < property->first_cut)
        return goal->is_median ? full_range : (value_range){0, property->first_cut - 1};
    if (wire >= property->last_cut)
        return goal->is_median ? full_range : (value_range){property->last_cut, full_range.max};
    const uint32_t cut = wire - (wire - property->first_cut) % property->cut_step;
    return (value_range){cut, cut + property->cut_step - 1};
}

bool sl_goal_refute_with_monotone_input(const sl_goal *goal, bool reversed, uint8_t *input) {
    const uint32_t wire_count = goal->property->wire_count;
    for (uint32_t wire = 0; wire < wire_count; wire++)
        goal->values[wire] = reversed ? wire_count - 1 - wire : wire;
    run_network_ascending(goal);
    for (uint32_t wire = 0; wire < wire_count; wire++) {
        const value_range allowed_range = get_allowed_range(goal, wire);
        const int64_t value = goal->values[wire];
        if (value >= allowed_range.min && value <= allowed_range.max)
            continue;
        const int64_t zero_count =
            value < allowed_range.min ? allowed_range.min : allowed_range.max + 1;
        for (uint32_t i = 0; i < wire_count; i++)
            input[i] = (reversed ? wire_count - 1 - i : i) >= zero_count;
        return true;
    }
    return false;
}

static uint32_t count_zeros(const uint8_t *input, uint32_t wire_count) {
    uint32_t zero_count = 0;
    for (uint32_t wire = 0; wire < wire_count; wire++)
        zero_count += !input[wire];
    return zero_count;
}

static bool violates_goal(const sl_goal *goal, const uint8_t *input) {
    const uint32_t wire_count = goal->property->wire_count,
                   zero_count = count_zeros(input, wire_count);
    for (uint32_t wire = 0; wire < wire_count; wire++)
        goal->values[wire] = input[wire];
    run_network_ascending(goal);
    /* The wires between two cuts must hold as many zeros as they do in the sorted output. */
    for (uint32_t wire = 0; wire < wire_count;) {
        const value_range allowed_range = get_allowed_range(goal, wire);
        if (allowed_range.min != wire || allowed_range.max - allowed_range.min + 1 == wire_count) {
            wire++;
            continue;
        }
        int64_t excess_zero_count = 0;
        for (; wire <= allowed_range.max; wire++)
            excess_zero_count += (goal->values[wire] == 0) - (wire < zero_count);
        if (excess_zero_count)
            return true;
    }
    return false;
}

/* Changes the lowest 1 to 0 if `new_value` is 0, else the highest 0 to 1. */
static void flip_toward_sorted(uint8_t *input, uint32_t wire_count, uint8_t new_value) {
    for (uint32_t i = 0; i < wire_count; i++) {
        uint8_t *value = &input[new_value ? wire_count - 1 - i : i];
        if (*value != new_value) {
            *value = new_value;
            return;
        }
    }
}

/* An input can violate a cut and still produce the correct median. Flipping one input bit changes
 * exactly one output bit, so while the median is correct, flips that alternately raise and lower it
 * change no other output. These flips end at a sorted input, which violates no cut, so some
 * intermediate input must produce an incorrect median. */
static bool find_median_counterexample(const sl_goal *goal, uint8_t *input, uint32_t cut,
                                       uint8_t first_flip_value) {
    const uint32_t wire_count = goal->property->wire_count;
    while (count_zeros(input, wire_count) != cut)
        flip_toward_sorted(input, wire_count, count_zeros(input, wire_count) > cut);
    for (uint32_t flip_count = 0; flip_count <= 2 * wire_count; flip_count++) {
        if (violates_goal(goal, input))
            return true;
        flip_toward_sorted(input, wire_count, first_flip_value ^ flip_count % 2);
    }
    return false;
}

bool sl_goal_confirm_counterexample(const sl_goal *goal, uint8_t *input) {
    if (violates_goal(goal, input))
        return true;
    if (!goal->is_median)
        return false;
    /* The middle wires are correct, so they are all 0 or all 1, which identifies the violated
     * cut. */
    const sl_property *property = goal->property;
    return goal->values[property->first_cut]
               ? find_median_counterexample(goal, input, property->last_cut, 1)
               : find_median_counterexample(goal, input, property->first_cut, 0);
}
