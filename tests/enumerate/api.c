/* Tests sortlab_steps_count against reference values and identities, and its rejection of invalid
 * jobs. */
#include "tests/enumerate/fixtures.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static sortlab_steps count_steps_on_cpu(sortlab_steps_job job) {
    return count_steps(job, SORTLAB_FASTEST_ENGINE, SORTLAB_STEPS_ON_CPU);
}

Test(steps, means_match_reference_values) {
    static const struct {
        const char *text;
        uint32_t wire_count;
        uint64_t alphabet_size;
        size_t max_steps;
        const char *expected_mean;
    } cases[] = {
        {"linear", 16, 9, 16, "23214891693211321/1853020188851841"},
        {"ring", 16, SORTLAB_PERMUTATIONS, 15, "10422793613527/836911595520"},
        {"hybrid", 16, 3, 17, "359512468/43046721"},
        {"hybrid", 16, 9, 17, "17944030890701996/1853020188851841"},
        {"hybrid", 16, SORTLAB_PERMUTATIONS, 17, "333722624321/32188907520"},
        {"hybrid-alternating", 16, 9, 17, "19113921358961360/1853020188851841"},
        {"hybrid:2", 16, 4, 15, "38830553899/4294967296"},
        {"ring", 24, 9, 23, "1475939029441348608876959/79766443076872509863361"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sortlab_network network = parse_schedule(cases[i].text, cases[i].wire_count);
        sortlab_steps result =
            count_steps_on_cpu((sortlab_steps_job){&network, cases[i].alphabet_size});
        expect_fraction(result.mean_steps, cases[i].expected_mean);
        cr_assert_eq(result.max_steps, cases[i].max_steps);
        cr_assert_eq(mpz_sgn(result.unsorted), 0);
        sortlab_steps_free(&result);
        sortlab_network_free(&network);
    }
}

/* Each exchange of adjacent wires removes one inversion, and the initial mean is C(n,2)
 * (w-1)/2w. */
Test(steps, linear_exchanges_equal_inversions_for_any_alphabet) {
    sortlab_network network = parse_schedule("linear", 13);
    static const uint64_t alphabet_sizes[] = {12, 13, 14, SORTLAB_MOST_LETTERS};
    static const char *const expected_means[] = {"143/4", "36", "507/14",
                                                 "167503724505/4294967296"};
    for (size_t i = 0; i < 4; i++) {
        sortlab_steps result = count_steps_on_cpu(
            (sortlab_steps_job){&network, alphabet_sizes[i], .inversions = true});
        expect_fraction(result.mean_exchanges, expected_means[i]);
        expect_fraction(result.mean_inversions[0], expected_means[i]);
        expect_fraction(result.mean_inversions[result.max_steps], "0");
        cr_assert_eq(mpz_sgn(result.unsorted), 0);
        sortlab_steps_free(&result);
    }
    sortlab_network_free(&network);
}

Test(steps, non_sorting_schedule_terminates_and_reports_unsorted_count) {
    sortlab_network network = parse_schedule("repeat(K1)", 4);
    for (sortlab_engine engine = SORTLAB_SCALAR; sortlab_engine_name(engine); engine++) {
        sortlab_steps result = count_steps((sortlab_steps_job){&network, SORTLAB_PERMUTATIONS},
                                           engine, SORTLAB_STEPS_ON_CPU);
        cr_assert_eq(mpz_get_ui(result.unsorted), 24 - 4);
        sortlab_steps_free(&result);
    }
    sortlab_network_free(&network);
}

/* Returns the number of seeds, out of 1000, whose confidence interval contains the exact mean. */
static int count_covering_intervals(const char *text, uint32_t wire_count, uint64_t sample_count) {
    sortlab_network network = parse_schedule(text, wire_count);
    sortlab_steps exact = count_steps_on_cpu((sortlab_steps_job){&network, SORTLAB_PERMUTATIONS});
    int hit_count = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        sortlab_steps estimate =
            count_steps((sortlab_steps_job){&network, .samples = sample_count, .seed = seed},
                        SORTLAB_EXHAUSTIVE, SORTLAB_STEPS_ON_CPU);
        hit_count += fabs(mpq_get_d(estimate.mean_steps) - mpq_get_d(exact.mean_steps)) <=
                     estimate.mean_spread;
        sortlab_steps_free(&estimate);
    }
    sortlab_steps_free(&exact);
    sortlab_network_free(&network);
    return hit_count;
}

Test(steps, interval_covers_mean_of_wide_and_concentrated_histograms) {
    const int hit_count = count_covering_intervals("hybrid", 12, 2000);
    cr_expect(hit_count >= 925 && hit_count <= 975, "%d hits", hit_count);
    cr_expect_geq(count_covering_intervals("batcher", 16, 30), 950);
    cr_expect_geq(count_covering_intervals("merge-exchange", 16, 100), 950);
}

static void expect_rejected(const char *text, uint32_t wire_count, sortlab_steps_job job,
                            sortlab_engine engine, const char *expected_message) {
    sortlab_network network = parse_schedule(text, wire_count);
    job.network = &network;
    const sortlab_steps_options options = {.engine = engine, .device = SORTLAB_STEPS_ON_CPU};
    sortlab_steps result;
    sortlab_error error;
    cr_assert_neq(sortlab_steps_count(&job, 1, &options, &result, &error), SORTLAB_OK, "%s",
                  expected_message);
    cr_assert(strstr(error.message, expected_message), "%s", error.message);
    sortlab_network_free(&network);
}

Test(steps, infeasible_jobs_are_rejected_with_error_message) {
    const sortlab_steps_job alphabet_9_job = {.letters = 9},
                            sampled_job = {.letters = 2, .samples = 10};
    expect_rejected("ring", 48, (sortlab_steps_job){.letters = 3}, SORTLAB_CHAINS, "memory");
    expect_rejected("ring", 64, alphabet_9_job, SORTLAB_FASTEST_ENGINE, "estimate from samples");
    expect_rejected("ring", 66, alphabet_9_job, SORTLAB_FASTEST_ENGINE, "years");
    expect_rejected("ring", 18, alphabet_9_job, SORTLAB_SCALAR, "years; try the default engine");
    expect_rejected("ring", 4098, sampled_job, SORTLAB_FASTEST_ENGINE, "at most 4096 wires");
    expect_rejected("ring", 8, sampled_job, SORTLAB_CHAINS, "samples");
    expect_rejected("until(K1+,K2+,K1), ring", 8, alphabet_9_job, SORTLAB_CHAINS,
                    "until part of 3 layers (maximum 2)");
    expect_rejected("ring", 8, (sortlab_steps_job){.letters = SORTLAB_MOST_LETTERS + 1},
                    SORTLAB_FASTEST_ENGINE, "job->letters is 4294967297; expected <= 2^32");
    for (sortlab_engine engine = SORTLAB_SCALAR; sortlab_engine_name(engine); engine++)
        expect_rejected("repeat(take(20000,[]),K1,K2)", 4, (sortlab_steps_job){.letters = 2},
                        engine, "more than 32000 steps");
}

Test(steps, invalid_options_are_rejected_with_field_name) {
    static const struct {
        sortlab_steps_options options;
        const char *expected_message;
    } cases[] = {{{.engine = (sortlab_engine)4}, "options->engine is 4; expected 0 to 3"},
                 {{.team = {.rank = 2, .size = 2}}, "options->team.rank is 2"},
                 {{.team.size = 2}, "options->team.sum is NULL"}};
    sortlab_network network = parse_schedule("ring", 4);
    const sortlab_steps_job job = {&network, 2};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sortlab_steps result;
        sortlab_error error;
        cr_assert_eq(sortlab_steps_count(&job, 1, &cases[i].options, &result, &error),
                     SORTLAB_INVALID);
        cr_expect(strstr(error.message, cases[i].expected_message), "%s", error.message);
    }
    sortlab_network_free(&network);
}

Test(steps, default_selects_engine_that_supports_schedule) {
    sortlab_network network = parse_schedule("until(K1+,K2+,K1), ring", 10);
    sortlab_steps_job job = {&network, 4};
    sortlab_steps_plan plan;
    const sortlab_steps_options options = {.device = SORTLAB_STEPS_ON_CPU};
    cr_assert_eq(sortlab_steps_forecast(&job, &options, &plan, NULL), SORTLAB_OK);
    cr_assert_eq(plan.engine, SORTLAB_EXHAUSTIVE);
    job.inversions = true;
    cr_assert_eq(sortlab_steps_forecast(&job, &options, &plan, NULL), SORTLAB_OK);
    cr_assert_eq(plan.engine, SORTLAB_SCALAR);
    sortlab_network_free(&network);
}
