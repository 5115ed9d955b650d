/* Tests of the schedule parser and of the reference step count. */
#include "tests/networks/fixtures.h"

static void expect_equivalent_schedules(const char *text, const char *expected_text,
                                        uint32_t wire_count) {
    sortlab_network actual = parse_network(text, wire_count),
                    expected = parse_network(expected_text, wire_count);
    cr_expect(has_same_layers(&actual, &expected), "%s is not %s", text, expected_text);
    sortlab_network_free(&actual);
    sortlab_network_free(&expected);
}

Test(schedule, named_layers_expand_to_expected_comparators) {
    expect_equivalent_schedules("K1", "[0:1 2:3]", 5);
    expect_equivalent_schedules("K2", "[(1,2), (3,4)]", 5);
    expect_equivalent_schedules("K2*", "[1:2 3:4 0:5]", 6);
    expect_equivalent_schedules("K1+", "[0:3 2:5 4:7 1:6]", 8);
    expect_equivalent_schedules("k2+", "[1:4 3:6 0:5 2:7]", 8);
    expect_equivalent_schedules("S1 S2", "[0:2 1:3 4:6 5:7] [2:4 3:5]", 8);
    expect_equivalent_schedules("ring(n/2,even)", "[0:3 2:5 1:4]", 6);
    expect_equivalent_schedules("line(3,odd); block(3,odd)", "[1:4 3:6] [3:6 4:7]", 8);
    expect_equivalent_schedules("cube(1), mirror(4), mirror", "[0:2 1:3] [0:3 1:2] [0:5 1:4 2:3]",
                                6);
}

Test(schedule, named_schemes_expand_to_expected_schedules) {
    expect_equivalent_schedules("hybrid:3", "K1+ K2+ K1+ repeat(K1 K2*)", 8);
    expect_equivalent_schedules("hybrid:0", "repeat(K1,K2*)", 8);
    expect_equivalent_schedules("take(3, ring)", "K2*,K1,K2*", 8);
    expect_equivalent_schedules("K1+, batcher", "K1+ [0:1 2:3] [0:2 1:3] [1:2]", 4);
}

static void expect_rejected(const char *text, uint32_t wire_count, uint32_t jump,
                            const char *expected_message) {
    sortlab_network network;
    const sortlab_schedule_options options = {wire_count, jump, false};
    cr_assert_neq(sortlab_schedule_parse(&network, text, options, &error), SORTLAB_OK, "%s", text);
    cr_expect(strstr(error.message, expected_message), "%s", error.message);
    cr_expect_null(network.layers);
}

Test(schedule, errors_report_cause) {
    expect_rejected("ring", 7, 0, "even number of wires");
    expect_rejected("hybrid", 2, 0, "at least 4");
    expect_rejected("hybrid", 8, 2, "odd jump");
    expect_rejected("rnig", 8, 0, "try linear, ring");
    expect_rejected("hybrid:x", 8, 0, "expected a number");
    expect_rejected("K1, line(0,odd)", 8, 0, "column 11");
    expect_rejected("repeat(K1", 8, 0, "expected ')'");
    expect_rejected("linear, K1", 8, 0, "no layer can follow");
    expect_rejected("until(K1), K2", 8, 0, "only repeat");
    expect_rejected("take(2,hybrid)", 8, 0, "several parts");
    expect_rejected("[0:1 1:2]", 8, 0, "wire 1 twice");
    expect_rejected("[0:8]", 8, 0, "out of range for 8 wires");
    expect_rejected("repeat([1:0])", 8, 0, "cannot repeat");
    expect_rejected("take(16000000,K1)", 8, 0, "at most");
    expect_rejected("file(a.json)", 8, 0, "options.reads_files is false");
    expect_rejected("linear", 65537, 0, "at most 65536");
    expect_rejected("", 8, 0, "is empty");
}

static uint32_t count_steps(const char *text, uint32_t wire_count, int64_t *values) {
    sortlab_network network = parse_network(text, wire_count);
    const uint32_t step_count = sortlab_network_steps(&network, values, NULL);
    sortlab_network_free(&network);
    return step_count;
}

Test(reference, step_count_matches_definition) {
    cr_expect_eq(count_steps("linear", 3, (int64_t[]){1, 1, 2}), 0);
    cr_expect_eq(count_steps("linear", 3, (int64_t[]){1, 3, 2}), 2,
                 "a step without exchanges counts");
    cr_expect_eq(count_steps("[1:0] [0:1]", 2, (int64_t[]){1, 2}), 2,
                 "the values must stay sorted");
    cr_expect_eq(count_steps("[1:0]", 2, (int64_t[]){1, 2}), SORTLAB_NEVER);
    cr_expect_eq(count_steps("repeat(K1)", 4, (int64_t[]){4, 3, 2, 1}), SORTLAB_NEVER);
    cr_expect_eq(count_steps("until(K1)", 4, (int64_t[]){4, 3, 2, 1}), SORTLAB_NEVER);
}

Test(reference, matches_table_1_for_four_wires) {
    unsigned linear_step_total = 0, hybrid_step_total = 0;
    for (int64_t x = 0; x < 16; x++) {
        linear_step_total +=
            count_steps("linear", 4, (int64_t[]){x & 1, x >> 1 & 1, x >> 2 & 1, x >> 3});
        hybrid_step_total +=
            count_steps("hybrid", 4, (int64_t[]){x & 1, x >> 1 & 1, x >> 2 & 1, x >> 3});
    }
    cr_expect_eq(linear_step_total, 26);
    cr_expect_eq(hybrid_step_total, 19);
}
