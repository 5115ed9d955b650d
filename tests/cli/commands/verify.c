/* sortlab verify: verdicts, counterexamples, notes and exit statuses. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

Test(verify, reports_size_and_depth_with_best_known) {
    json_t *results = run_shell_json("sortlab verify batcher ring -n 16 --format json");
    int size, depth, sorts, best_size, ring_depth;
    cr_assert_eq(json_unpack(results, "[{si si sb si} {si}]", "size", &size, "depth", &depth,
                             "sorts", &sorts, "best_size", &best_size, "depth", &ring_depth),
                 0);
    cr_expect(size == 63 && depth == 10 && sorts && best_size == 60 && ring_depth == 15);
}

Test(verify, proves_128_wires) {
    const json_t *results = run_shell_json("sortlab verify linear batcher -n 128 --format json");
    for (size_t i = 0; i < 2; i++)
        cr_expect(json_is_true(json_object_get(json_array_get(results, i), "sorts")));
}

Test(verify, trace_replays_counterexample) {
    cr_expect_eq(run_shell("sortlab verify 'take(9,batcher)' -n 16 --format csv >out").status, 1);
    cr_expect(strstr(run_shell_checked("sortlab trace 'take(9,batcher)' $(sed '1d; s/.*,//' out)"),
                     "Not sorted"));
}

Test(verify, proves_selection_and_finds_redundant_comparators) {
    cr_expect(strstr(run_shell_checked("echo 0:1,1:2 | sortlab verify - --top 1 --format json"),
                     "\"selects\": true"));
    cr_expect_eq(run_shell("echo 0:1,1:2 | sortlab verify - --median").status, 1);
    cr_expect(strstr(run_shell_checked("sortlab verify 'batcher,[0:3]' -n 4 --redundant"),
                     "(0,3) in layer 4"));
}

Test(verify, invalid_file_does_not_suppress_other_results) {
    const shell_result result = run_shell("echo 1:2 >a; echo 0:x >b; sortlab verify b a");
    cr_expect(result.status == 2 && strstr(result.out, "sorts"));
    cr_expect(strstr(result.err, "b, line 1") && strstr(result.err, "count from 1"));
}

Test(verify, nested_file_reports_inferred_numbering) {
    cr_expect(strstr(run_shell("echo 1:2 >a; sortlab verify 'file(a)' -n 2").err, "count from 1"));
}

Test(verify, reads_saved_search_results) {
    run_shell_checked("sortlab search -n 6 --period 2 --work 1e6 >a && "
                      "sortlab search -n 5 --layers any --work 1e6 >b && "
                      "sortlab search -n 6 --work 1e6 --format json >c && "
                      "sortlab verify a b c && sortlab verify 'K1,file(a)' -n 6");
}

Test(verify, explains_depth_below_layer_count) {
    const shell_result result = run_shell("sortlab verify merge-exchange -n 17");
    cr_expect(strstr(result.err, "depth 12") && strstr(result.err, "15 layers"), "%s", result.err);
    cr_expect(
        strstr(run_shell_checked("sortlab show merge-exchange -n 17 --format verilog --pipelined"),
               "the depth is 12"));
}

Test(verify, long_proof_shows_progress_on_terminal) {
    const shell_result result =
        run_shell("script -qc 'sortlab verify balanced -n 256 --seconds 1.5' /dev/null");
    cr_expect(strstr(result.out, "Verifying: 1 s elapsed"), "%s%s", result.out, result.err);
}

Test(verify, invalid_requests_are_rejected) {
    expect_rejection("sortlab verify hybrid -n 8", "hybrid:D");
    expect_rejection("sortlab verify batcher", "-n 16");
    expect_rejection("sortlab verify batcher -n 4 --top 5", "top 5");
    expect_rejection("sortlab verify balanced -n 128 --seconds 1e-9", "undecided");
    expect_rejection("truncate -s 65M big; sortlab verify big", "64 MiB");
    expect_rejection("sortlab verify .", "cannot read");
}
