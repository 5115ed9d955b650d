/* The CPU row executor: results at each ISA level, and argument validation. */
#include "support/value_types.h"
#include "tests/helpers/isa_levels.h"
#include "tests/networks/fixtures.h"
#include "tests/networks/row_checks.h"

#include <math.h>

static void run_rows_on_cpu(const sortlab_network *network, sortlab_rows_spec spec,
                            const sortlab_rows *rows) {
    sortlab_rows_plan *plan;
    ASSERT_OK(sortlab_rows_plan_create(&plan, network, spec, &error));
    ASSERT_OK(sortlab_rows_run(plan, rows, &error));
    sortlab_rows_plan_free(plan);
}

Test(rows, output_matches_reference_at_every_isa_level) {
    for (int isa_level = 0; select_isa_level(isa_level); isa_level++) {
        for (uint64_t seed = 0; seed < 800; seed++)
            check_random_rows_case(run_rows_on_cpu, 1 + (uint32_t)(seed / 20), seed);
        for (uint64_t seed = 0; seed < 20; seed++)
            check_random_rows_case(run_rows_on_cpu, 60 + 15 * (uint32_t)seed, seed);
    }
}

Test(rows, large_inputs_match_reference_below_and_above_compile_limit) {
    static const uint32_t shapes[][2] = {{8, 60001}, {1024, 70}, {3000, 3}};
    for (size_t i = 0; i < SL_LENGTH(shapes); i++) {
        sortlab_network network = parse_network("batcher", shapes[i][0]);
        check_rows_against_reference(run_rows_on_cpu, &network, (sortlab_rows_spec){0},
                                     shapes[i][1], 3);
        check_rows_against_reference(run_rows_on_cpu, &network,
                                     (sortlab_rows_spec){SORTLAB_INT8, 2, true}, shapes[i][1], 6);
        sortlab_network_free(&network);
    }
}

Test(rows, floats_sort_with_nans_last) {
    const double ascending_values[] = {-INFINITY, -1, -5e-324, -0.0, 0.0, 5e-324, 2, INFINITY};
    sortlab_network network = parse_network("batcher", 10);
    for (int descending = 0; descending < 2; descending++) {
        double double_row[] = {-NAN, 2, 0.0, INFINITY, -0.0, NAN, 5e-324, -1, -INFINITY, -5e-324};
        float float_row[] = {-NAN, 2, 0.0f, INFINITY, -0.0f, NAN, 1e-45f, -1, -INFINITY, -1e-45f};
        network.largest_first = descending;
        run_rows_on_cpu(&network, (sortlab_rows_spec){SORTLAB_DOUBLE},
                        &(sortlab_rows){1, double_row, double_row});
        run_rows_on_cpu(&network, (sortlab_rows_spec){SORTLAB_FLOAT},
                        &(sortlab_rows){1, float_row, float_row});
        for (int i = 0; i < 8; i++) {
            const double expected = ascending_values[descending ? 7 - i : i];
            cr_expect(double_row[i] == expected && !signbit(double_row[i]) == !signbit(expected));
            cr_expect(!signbit(float_row[i]) == !signbit(expected) && !float_row[i] == !expected &&
                      !isinf(float_row[i]) == !isinf(expected));
        }
        cr_expect(isnan(double_row[8]) && isnan(double_row[9]) &&
                  !signbit(double_row[8]) != !signbit(double_row[9]));
        cr_expect(isnan(float_row[8]) && isnan(float_row[9]));
    }
    sortlab_network_free(&network);
}

Test(rows, invalid_arguments_are_rejected) {
    sortlab_network network = parse_network("batcher", 4);
    sortlab_rows_plan *plan;
    cr_expect_eq(
        sortlab_rows_plan_create(&plan, &network, (sortlab_rows_spec){.payload_size = 3}, &error),
        SORTLAB_INVALID);
    ASSERT_OK(sortlab_rows_plan_create(&plan, &network, (sortlab_rows_spec){0}, &error));
    uint32_t values[8] = {0};
    const sortlab_rows invalid_rows[] = {{1, values},
                                         {1, values, values + 1},
                                         {1, values, values, .steps = values + 4},
                                         {1, values, values, .payload_out = values + 4},
                                         {UINT64_MAX, values, values}};
    for (size_t i = 0; i < SL_LENGTH(invalid_rows); i++)
        cr_expect_neq(sortlab_rows_run(plan, &invalid_rows[i], &error), SORTLAB_OK);
    ASSERT_OK(sortlab_rows_run(plan, &(sortlab_rows){0}, &error));
    sortlab_rows_plan_free(plan);
    sortlab_network_free(&network);
}

Test(rows, errors_name_the_invalid_field) {
    static uint32_t values[300], output[300];
    const struct {
        sortlab_rows_spec spec;
        sortlab_rows rows;
        const char *message;
    } cases[] = {
        {{0}, {1, NULL, values}, "in is NULL"},
        {{0}, {1, values, NULL}, "out is NULL"},
        {{0}, {1, values, values, .payload_in = output}, "payload_in is set"},
        {{0}, {1, values, values, .payload_out = output}, "payload_out is set"},
        {{0}, {1, values, values, .steps = output}, "steps is set"},
        {{.payload_size = 4}, {1, values, values}, "payload_out is NULL"},
        {{.counts_steps = true}, {1, values, values}, "steps is NULL"},
        {{.payload_size = 1}, {1, values, values, .payload_out = output}, "payload_size 1 cannot"},
    };
    sortlab_network network = parse_network("K1", 300);
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        sortlab_rows_plan *plan;
        ASSERT_OK(sortlab_rows_plan_create(&plan, &network, cases[i].spec, &error));
        cr_expect_eq(sortlab_rows_run(plan, &cases[i].rows, &error), SORTLAB_INVALID);
        cr_expect_eq(strstr(error.message, cases[i].message), error.message, "%s", error.message);
        sortlab_rows_plan_free(plan);
    }
    sortlab_network_free(&network);
}

Test(rows, overlapping_outputs_are_rejected) {
    sortlab_network network = parse_network("K1", 2);
    sortlab_rows_plan *plan;
    ASSERT_OK(sortlab_rows_plan_create(&plan, &network,
                                       (sortlab_rows_spec){SORTLAB_UINT32, 4, true}, &error));
    uint32_t values[2] = {2, 1}, sorted[2], payloads[2], steps[1];
    const sortlab_rows overlapping_rows[] = {{1, values, sorted, NULL, sorted, steps},
                                             {1, values, sorted, NULL, values, steps},
                                             {1, values, sorted, sorted, payloads, steps},
                                             {1, values, values, values, payloads, steps},
                                             {1, values, sorted, NULL, payloads, sorted + 1}};
    for (size_t i = 0; i < SL_LENGTH(overlapping_rows); i++)
        cr_expect(sortlab_rows_run(plan, &overlapping_rows[i], &error) == SORTLAB_INVALID &&
                      strstr(error.message, "overlap"),
                  "case %zu", i);
    ASSERT_OK(sortlab_rows_run(plan, &(sortlab_rows){1, values, sorted, values, payloads, steps},
                               &error));
    cr_expect(sorted[0] == 1 && payloads[0] == 1);
    sortlab_rows_plan_free(plan);
    sortlab_network_free(&network);
}
