/* sortlab trace: step counts, output formats and operand parsing. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

static json_int_t count_trace_steps(const char *arguments) {
    json_t *trace = run_shell_json("sortlab trace --format json %s", arguments);
    const json_int_t step_count = json_integer_value(json_object_get(trace, "steps"));
    cr_expect_eq(json_array_size(json_object_get(trace, "states")), (size_t)step_count + 1);
    return step_count;
}

Test(trace, step_counts_match_published_figures) {
    cr_expect_eq(count_trace_steps("linear --descending $(seq 16)"), 16);
    cr_expect_eq(count_trace_steps("hybrid --descending $(seq 16)"), 9);
}

Test(trace, shows_exchanges_and_inversions) {
    cr_expect_str_eq(run_shell_checked("sortlab trace linear --format csv 3 -1 -1"),
                     "step,w0,w1,w2,inversions,exchanged\n0,3,-1,-1,2,\n1,-1,3,-1,1,\"(0,1)\"\n"
                     "2,-1,-1,3,0,\"(1,2)\"\n");
    cr_expect(strstr(
        run_shell_checked("sortlab trace linear --descending --format csv '[nan, 0.1, -inf]'"),
        "\n2,0.1,-inf,nan,0,"));
    cr_expect(strstr(run_shell_checked("sortlab trace 'repeat(K1)' 4 3 2 1"), "Not sorted"));
}

Test(trace, json_preserves_duplicates_precision_and_nans) {
    cr_expect_str_eq(
        run_shell_checked("sortlab trace linear --format json nan 0.1 2 2"),
        "{\"steps\": 3, \"states\": [[\"nan\", 0.10000000000000001, 2.0, 2.0], "
        "[0.10000000000000001, \"nan\", 2.0, 2.0], [0.10000000000000001, 2.0, \"nan\", 2.0], "
        "[0.10000000000000001, 2.0, 2.0, \"nan\"]], "
        "\"exchanges\": [[], [[0, 1]], [[1, 2]], [[2, 3]]], \"inversions\": [3, 2, 1, 0]}\n");
    cr_expect_str_eq(run_shell_checked("sortlab trace K1 --format json 4 3 2 1"),
                     "{\"steps\": null, \"states\": [[4, 3, 2, 1], [3, 4, 1, 2]], "
                     "\"exchanges\": [[], [[0, 1], [2, 3]]], \"inversions\": [6, 4]}\n");
}

Test(trace, accepts_network_files_and_options) {
    run_shell_checked("printf '0:1,2:3\\n1:2\\n' >two.cn");
    cr_expect_eq(count_trace_steps("two.cn --repeat 4 3 2 1"), 4);
    cr_expect_eq(count_trace_steps("'mirror, file(two.cn)' 4 3 2 1"), 1);
    cr_expect_eq(count_trace_steps("hybrid --jump n/2 5 6 7 8 1 2 3 4"), 1);
    expect_rejection("sortlab trace two.cn 1 2 3", "has 4 wires");
    expect_rejection("sortlab trace none.cn 1 2 3", "cannot read none.cn");
    expect_rejection("sortlab trace linear 1 x", "value 2, 'x', is not a number");
    expect_rejection("sortlab trace linear 0.5 9007199254740993", "cannot hold exactly");
    expect_rejection("sortlab trace linear", "values");
}
