/* Tests of sortlab_search: optimality, constraints, determinism and cancellation. */
#include "sortlab/search.h"

#include "tests/enumerate/fixtures.h"
#include "tests/helpers/isa_levels.h"

#include <criterion/criterion.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

/* Asserts that the search succeeds, and that an independent count confirms result.steps. */
static sortlab_search_result run_verified_search(sortlab_search_options options) {
    sortlab_search_result result;
    sortlab_error error;
    cr_assert_eq(sortlab_search(&options, &result, &error), SORTLAB_OK, "%s", error.message);
    sortlab_network network = parse_schedule(result.schedule, options.wires);
    const sortlab_steps_job job = {&network, options.letters};
    cr_assert_eq(mpz_sgn(result.steps.unsorted), 0, "%s", result.schedule);
    const bool is_small_input_set = mpz_cmp_ui(result.steps.inputs, 100000) < 0;
    expect_equal_results(&result.steps,
                         count_steps(job, is_small_input_set ? SORTLAB_SCALAR : SORTLAB_CHAINS,
                                     SORTLAB_STEPS_ON_CPU),
                         options.seed);
    sortlab_network_free(&network);
    return result;
}

static const uint64_t UNLIMITED_WORK = 1000000000000;

Test(search, proves_minimum_means_on_4_wires) {
    static const char *const expected_means[] = {"19/16", "122/81", "425/256"};
    for (int isa_level = 0; select_isa_level(isa_level); isa_level++)
        for (uint64_t alphabet_size = 2; alphabet_size <= 4; alphabet_size++) {
            sortlab_search_result result = run_verified_search((sortlab_search_options){
                4, alphabet_size, .layers = SORTLAB_ANY_LAYERS, .work = UNLIMITED_WORK});
            expect_fraction(result.steps.mean_steps, expected_means[alphabet_size - 2]);
            cr_assert(result.optimal);
            sortlab_search_free(&result);
        }
}

Test(search, proves_known_minimum_depths) {
    static const size_t expected_depths[] = {[2] = 1, 3, 3, 5};
    for (uint32_t wire_count = 2; wire_count <= 5; wire_count++) {
        sortlab_search_result result = run_verified_search(
            (sortlab_search_options){wire_count, 9, .worst_case = true,
                                     .layers = SORTLAB_ANY_LAYERS, .work = UNLIMITED_WORK});
        cr_assert_eq(result.steps.max_steps, expected_depths[wire_count]);
        cr_assert(result.optimal);
        sortlab_search_free(&result);
    }
}

/* Returns the minimum mean over all schedules of `layer_count` layers from layer_names. The last
 * `period` layers repeat; if `period` is 0, the ring scheme follows. */
static double compute_min_mean_by_brute_force(uint32_t wire_count, uint64_t alphabet_size,
                                              int layer_count, int period) {
    static const char *const layer_names[] = {"K1", "K2*", "K1+", "K2+"};
    double min_mean = 1e9;
    for (int index = 0; index < 1 << 2 * layer_count; index++) {
        char text[128];
        int length = 0;
        for (int i = 0; i < layer_count; i++)
            length += sprintf(text + length, " %s%s", i + period == layer_count ? "repeat(" : "",
                              layer_names[index >> 2 * i & 3]);
        sprintf(text + length, period ? ")" : " ring");
        sortlab_network network = parse_schedule(text, wire_count);
        sortlab_steps steps = count_steps((sortlab_steps_job){&network, alphabet_size},
                                          SORTLAB_CHAINS, SORTLAB_STEPS_ON_CPU);
        if (mpz_sgn(steps.unsorted) == 0 && mpq_get_d(steps.mean_steps) < min_mean)
            min_mean = mpq_get_d(steps.mean_steps);
        sortlab_steps_free(&steps);
        sortlab_network_free(&network);
    }
    return min_mean;
}

Test(search, optimal_results_match_brute_force) {
    static const uint64_t alphabet_sizes[] = {2, 3, 100, SORTLAB_PERMUTATIONS};
    for (size_t i = 0; i < 4; i++) {
        sortlab_search_options options = {6, alphabet_sizes[i], .work = UNLIMITED_WORK};
        sortlab_search_result result = run_verified_search(options);
        cr_assert(result.optimal);
        cr_assert_eq(mpq_get_d(result.steps.mean_steps),
                     compute_min_mean_by_brute_force(6, alphabet_sizes[i], 5, 0));
        sortlab_search_free(&result);

        options.period = 3;
        options.prefix = 1;
        result = run_verified_search(options);
        const double mean_without_prefix =
                         compute_min_mean_by_brute_force(6, alphabet_sizes[i], 3, 3),
                     mean_with_prefix = compute_min_mean_by_brute_force(6, alphabet_sizes[i], 4, 3);
        cr_assert(result.optimal && result.network.repeat_depth == 3 &&
                  result.network.prefix_depth <= 1);
        cr_assert_eq(mpq_get_d(result.steps.mean_steps), mean_without_prefix < mean_with_prefix
                                                             ? mean_without_prefix
                                                             : mean_with_prefix);
        sortlab_search_free(&result);
    }
}

Test(search, worst_case_goal_breaks_ties_by_mean) {
    static const uint64_t alphabet_sizes[] = {2, 3, SORTLAB_PERMUTATIONS};
    for (size_t i = 0; i < 2 * sizeof alphabet_sizes / sizeof *alphabet_sizes; i++) {
        sortlab_search_options options = {i < 3 ? 8 : 6, alphabet_sizes[i % 3],
                                          .period = i < 3 ? 0 : 3, .work = UNLIMITED_WORK};
        sortlab_search_result mean_result = run_verified_search(options);
        options.worst_case = true;
        sortlab_search_result worst_case_result = run_verified_search(options);
        cr_expect(worst_case_result.optimal && worst_case_result.has_optimal_max_steps);
        cr_assert_eq(worst_case_result.steps.max_steps, mean_result.steps.max_steps, "case %zu", i);
        cr_expect(mpq_equal(worst_case_result.steps.mean_steps, mean_result.steps.mean_steps),
                  "case %zu", i);
        sortlab_search_free(&mean_result);
        sortlab_search_free(&worst_case_result);
    }
    sortlab_search_result inexact_result =
        run_verified_search((sortlab_search_options){10, 9, .worst_case = true, .work = 20000000});
    cr_expect(inexact_result.has_optimal_max_steps && !inexact_result.optimal);
    sortlab_search_free(&inexact_result);
}

Test(search, improves_on_published_mean_on_16_wires) {
    static const double max_means[] = {6.501, 5.92, 5.88};
    for (sortlab_layer_set layers = SORTLAB_PAPER_LAYERS; layers <= SORTLAB_ANY_LAYERS; layers++) {
        sortlab_search_result result = run_verified_search(
            (sortlab_search_options){16, 2, .layers = layers, .work = 150000000});
        cr_assert_leq(mpq_get_d(result.steps.mean_steps), max_means[layers]);
        cr_assert_eq(result.optimal, layers == SORTLAB_PAPER_LAYERS);
        sortlab_search_free(&result);
    }
}

Test(search, satisfies_constraints_and_is_independent_of_thread_count) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        const sortlab_search_options options = {(uint32_t)(9 + seed % 4),
                                                seed % 3 ? 2 : SORTLAB_PERMUTATIONS,
                                                .worst_case = seed % 5 == 0,
                                                .layers = seed % 2 ? SORTLAB_ANY_LAYERS
                                                                   : SORTLAB_REGULAR_LAYERS,
                                                .longest = (uint32_t)(2 + seed),
                                                .period = seed / 6 ? 4 : 0,
                                                .prefix = seed / 6 ? 2 : 0,
                                                .work = 4000000,
                                                .seed = seed};
        omp_set_num_threads(1);
        sortlab_search_result result = run_verified_search(options);
        omp_set_num_threads(2);
        sortlab_search_result two_thread_result = run_verified_search(options);
        cr_assert_str_eq(result.schedule, two_thread_result.schedule);
        cr_assert_eq(result.network.repeat_depth, options.period);
        cr_assert(!options.period || result.network.prefix_depth <= options.prefix);
        for (const sortlab_layer *layer = result.network.layers;
             layer < result.network.layers + result.network.depth; layer++)
            for (size_t i = 0; i < layer->size; i++)
                cr_assert_leq(layer->comparators[i].max - layer->comparators[i].min,
                              options.longest);
        sortlab_search_free(&result);
        sortlab_search_free(&two_thread_result);
    }
}

static bool cancel_search(void *context, double fraction_done) {
    (void)context, (void)fraction_done;
    return false;
}

Test(search, canceled_search_returns_sorting_schedule) {
    for (uint32_t period = 0; period <= 3; period += 3) {
        sortlab_search_result result = run_verified_search(
            (sortlab_search_options){20, 3, .layers = SORTLAB_REGULAR_LAYERS, .period = period,
                                     .progress = {cancel_search}});
        cr_assert_not(result.optimal);
        sortlab_search_free(&result);
    }
}
