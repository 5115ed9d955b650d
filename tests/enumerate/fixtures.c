/* Network generators and result comparisons for the engine tests. */
#include "tests/enumerate/fixtures.h"

#include "sortlab/schedule.h"
#include "support/random.h"

#include <criterion/criterion.h>

sortlab_network parse_schedule(const char *text, uint32_t wire_count) {
    sortlab_network network;
    sortlab_error error;
    const sortlab_schedule_options options = {.wires = wire_count};
    cr_assert_eq(sortlab_schedule_parse(&network, text, options, &error), SORTLAB_OK, "%s",
                 error.message);
    return network;
}

static void add_random_layer(sortlab_network *network, sortlab_part part, bool allows_descending,
                             uint64_t *random_state) {
    uint32_t permutation[SORTLAB_MOST_SAMPLED_WIRES] = {0};
    for (uint32_t i = 0; i < network->wires; i++) {
        const uint64_t swap_index = sl_draw_random(random_state) % (i + 1);
        permutation[i] = permutation[swap_index];
        permutation[swap_index] = i;
    }
    sortlab_comparator comparators[SORTLAB_MOST_SAMPLED_WIRES / 2];
    size_t size = network->wires / 2;
    if (sl_draw_random(random_state) % 3 == 0)
        size = sl_draw_random(random_state) % (size + 1);
    for (size_t i = 0; i < size; i++) {
        const uint32_t a = permutation[2 * i], b = permutation[2 * i + 1];
        const bool is_reversed = allows_descending && sl_draw_random(random_state) % 4 == 0;
        comparators[i] =
            (a < b) != is_reversed ? (sortlab_comparator){a, b} : (sortlab_comparator){b, a};
    }
    cr_assert_eq(sortlab_network_add_layer(network, part, comparators, size, NULL), SORTLAB_OK);
}

sortlab_network create_random_network(uint64_t seed, uint32_t wire_count, size_t max_until_depth) {
    uint64_t random_state = sl_mix_bits(seed);
    sortlab_network network = {.wires = wire_count,
                               .largest_first = sl_draw_random(&random_state) % 2};
    const bool allows_descending = sl_draw_random(&random_state) % 3 == 0;
    for (uint64_t i = sl_draw_random(&random_state) % 2 ? sl_draw_random(&random_state) % 6 : 0;
         i > 0; i--)
        add_random_layer(&network, SORTLAB_PREFIX, allows_descending, &random_state);
    for (uint64_t i = sl_draw_random(&random_state) % (max_until_depth + 1); i > 0; i--)
        add_random_layer(&network, SORTLAB_UNTIL, false, &random_state);
    for (uint64_t i = sl_draw_random(&random_state) % 3; i > 0; i--)
        add_random_layer(&network, SORTLAB_REPEAT, false, &random_state);
    if (wire_count > 2 && sl_draw_random(&random_state) % 3) { /* These layers guarantee sorting. */
        sortlab_network linear = parse_schedule("linear", wire_count);
        for (size_t i = 0; i < linear.depth; i++)
            sortlab_network_add_layer(&network, SORTLAB_REPEAT, linear.layers[i].comparators,
                                      linear.layers[i].size, NULL);
        sortlab_network_free(&linear);
    }
    return network;
}

sortlab_steps count_steps(sortlab_steps_job job, sortlab_engine engine,
                          sortlab_steps_device device) {
    sortlab_steps result;
    sortlab_error error;
    const sortlab_steps_options options = {.engine = engine, .device = device};
    cr_assert_eq(sortlab_steps_count(&job, 1, &options, &result, &error), SORTLAB_OK, "%s",
                 error.message);
    return result;
}

void expect_equal_results(const sortlab_steps *expected, sortlab_steps actual, uint64_t seed) {
#define ASSERT_MATCH(condition)                                                                    \
    if (!(condition))                                                                              \
    cr_assert_fail("%s, seed %lu: %s", sortlab_engine_name(actual.plan.engine), seed, #condition)
    ASSERT_MATCH(mpz_cmp(expected->inputs, actual.inputs) == 0);
    ASSERT_MATCH(mpz_cmp(expected->unsorted, actual.unsorted) == 0);
    ASSERT_MATCH(expected->max_steps == actual.max_steps);
    for (size_t step = 0; step <= actual.max_steps; step++)
        ASSERT_MATCH(mpz_cmp(expected->histogram[step], actual.histogram[step]) == 0);
    ASSERT_MATCH(mpq_equal(expected->mean_steps, actual.mean_steps));
    if (actual.mean_inversions) {
        ASSERT_MATCH(expected->last_change == actual.last_change);
        for (size_t step = 0; step <= actual.last_change; step++)
            ASSERT_MATCH(mpq_equal(expected->mean_inversions[step], actual.mean_inversions[step]));
        for (size_t i = 0; i < actual.comparators; i++)
            ASSERT_MATCH(mpq_equal(expected->exchange_rates[i], actual.exchange_rates[i]));
    }
    sortlab_steps_free(&actual);
}

void expect_fraction(const mpq_t actual, const char *expected) {
    char text[256];
    gmp_snprintf(text, sizeof text, "%Qd", actual);
    cr_assert_str_eq(text, expected);
}
