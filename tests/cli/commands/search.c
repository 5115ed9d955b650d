/* sortlab search: results, custom layers, interruption and argument errors. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

Test(search, printed_schedule_is_accepted_by_other_commands) {
    const json_t *search_result =
        run_shell_json("sortlab search -n 10 -w 3 --layers any --work 1e7 --format json");
    const char *schedule = json_string_value(json_object_get(search_result, "network"));
    const json_t *steps_result =
        json_array_get(run_shell_json("sortlab steps '%s' -n 10 -w 3 --format json", schedule), 0);
    cr_assert(json_equal(json_object_get(search_result, "mean_steps"),
                         json_object_get(steps_result, "mean_steps")));
    cr_assert(json_equal(json_object_get(search_result, "max_steps"),
                         json_object_get(steps_result, "max_steps")));
    cr_assert_eq(json_array_size(json_object_get(search_result, "compared_with")), 6);
    run_shell_checked("sortlab verify '%s' -n 10 && sortlab show '%s' -n 10", schedule, schedule);
}

Test(search, reports_optimality) {
    const char *text = run_shell_checked("sortlab search -n 4 -w 4 --layers any --work 1e9");
    cr_assert(strstr(text, "optimal") && strstr(text, "425/256") && strstr(text, "batcher"));
    cr_assert(strstr(run_shell_checked("sortlab search -n 12 --layers any --work 1e6"),
                     "best schedule found"));
}

Test(search, accepts_custom_layers) {
    cr_assert(strstr(run_shell_checked("sortlab search -n 7 --layers linear --period 2 --work 1e9"),
                     "repeat(K"));
    run_shell_checked("sortlab show batcher -n 6 --format json >layers.json");
    cr_assert(strstr(run_shell_checked("sortlab search --layers layers.json --work 1e9"), "n = 6"));
}

Test(search, warns_when_jump_is_unused) {
    cr_expect(
        strstr(run_shell_checked("sortlab search -n 8 --layers regular --jump 5 --work 1e5 2>&1"),
               "--jump has no effect"));
    cr_expect_not(
        strstr(run_shell_checked("sortlab search -n 8 --jump 5 --work 1e5 2>&1"), "--jump"));
}

Test(search, interrupt_prints_current_best_schedule) {
    /* A second thread exists only after the SIGINT handler is installed and the search has
     * started. */
    const char *text = run_shell_checked(
        "sh -c '(until [ $(ls /proc/$$/task | wc -l) -gt 1 ]; do sleep 0.05; done; kill -INT $$) & "
        "exec sortlab search -n 14 --layers any --work 1e18 --threads 2'");
    cr_assert(strstr(text, "so far") && strstr(text, "this schedule"));
}

Test(search, slow_baselines_are_skipped) {
    const shell_result result =
        run_shell("CUDA_VISIBLE_DEVICES= sortlab search -n 26 -w 9 --seconds 0.1 --threads 1");
    cr_expect(strstr(result.out, "this schedule") && strstr(result.err, "hybrid is skipped"), "%s",
              result.err);
}

Test(search, infeasible_requests_are_rejected) {
    expect_rejection("sortlab search", "-n 16");
    expect_rejection("sortlab search -n 40", "28 wires");
    expect_rejection("sortlab search -n 7", "is 7, but the layer set 'paper' needs an even number");
    expect_rejection("sortlab search -n 2", "try the layer set 'regular'");
    expect_rejection("sortlab search -n 8 -w 2,3", "one alphabet");
    expect_rejection("sortlab search -n 8 --layers K1,K1+", "(1,2)");
    expect_rejection("sortlab search -n 8 --layers '[(1,0)],K1,K2'", "descending");
    expect_rejection("sortlab search -n 8 --period 1 --work 1e9", "no schedule");
    expect_rejection("sortlab search -n 8 --prefix 2", "period");
}
