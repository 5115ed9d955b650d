/* Top-level help, argument errors, and behavior common to all commands. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

Test(main, help_lists_commands) {
    cr_assert(strstr(run_shell_checked("sortlab --help"), "\n  info "));
    cr_expect_str_eq(run_shell_checked("sortlab help steps"),
                     run_shell_checked("sortlab steps --help"));
}

Test(main, invalid_arguments_report_cause) {
    expect_rejection("sortlab frobnicate", "unknown command 'frobnicate'");
    expect_rejection("sortlab info --nothing", "--nothing");
    expect_rejection("sortlab info --format xml", "table, csv, json or markdown");
    expect_rejection("sortlab info --threads 0", "at least 1");
    expect_rejection("sortlab info --threads 1.5", "needs an integer");
    expect_rejection("SORTLAB_ISA=sse9 sortlab info", "SORTLAB_ISA");
}

Test(main, every_command_help_has_example) {
    cr_expect_str_eq(
        run_shell_checked(
            "for c in $(sortlab --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do "
            "sortlab $c -h | grep -q \"^  .*sortlab $c \" && echo yes || echo $c; done | uniq"),
        "yes\n");
}

Test(main, dash_selects_stdout) {
    cr_expect_str_eq(run_shell_checked("sortlab show K1 -n 2 --format colon -o - | tail -n 1"),
                     "0:1\n");
    cr_expect_str_eq(
        run_shell_checked("printf cab >a; sortlab sort a - --record-size 1 --key u8@0; ls"),
        "abca\n");
    cr_expect_str_eq(run_shell_checked("sortlab sort a /dev/stdout --record-size 1 --key u8@0"),
                     "abc");
}

Test(main, file_name_is_escaped_in_csv_and_plots) {
    write_file("=1+`touch x`,\"$a\" @b <c>", "0:1", 3);
    const char *quoted = "\n\"'=1+`touch x`,\"\"$a\"\" @b <c>\",2,";
    cr_expect(strstr(run_shell_checked("sortlab verify =* --format csv"), quoted));
    cr_expect(strstr(run_shell_checked("sortlab steps =* --format csv --plot a.svg"), quoted));
    cr_expect(strstr(read_file("a.svg", NULL), "=1+`touch x`,\"$a\" @b &lt;c>"));
    run_shell_checked(
        "sortlab compare rows --network =* --count 9 --runs 1 --device cpu --plot a.svg");
    cr_expect(strstr(read_file("a.svg", NULL), "=1+`touch x`,\"$a\" @b &lt;c>"));
    cr_expect_str_eq(run_shell_checked("ls | wc -l"), "2\n");
}

/* LD_DEBUG=libs logs every library search, including failed ones. */
Test(main, only_gpu_jobs_load_cuda_driver) {
    static const char *const jobs[] = {
        "tables",
        "steps ring -n 16 -w 9",
        "inversions -n 9",
        "search -n 6 --work 1e5",
        "trace ring 2 1",
        "verify batcher -n 16",
        "show ring -n 4",
        "run K1 a",
        "sort a b --record-size 1 --key u8@0",
        "compare particles --count 999 --runs 1 --device cpu",
        "compare numbers --count 999 --runs 1 --device cpu",
        "compare rows --count 999 --runs 1 --device cpu",
        "reproduce r --count 999 --runs 1 --device cpu --no-figures"};
    run_shell_checked("echo 2 1 >a");
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        const shell_result result = run_shell("LD_DEBUG=libs sortlab %s --threads 1", jobs[i]);
        cr_expect(result.status == 0 && !strstr(result.err, "libcuda") &&
                      !strstr(result.err, "libnvrtc"),
                  "%s", jobs[i]);
    }
    const shell_result info = run_shell("LD_DEBUG=libs sortlab info");
    cr_expect(strstr(info.err, "libcuda") || strstr(info.out, "built without CUDA"));
}

#ifndef __clang__
Test(main, openmp_spin_count_is_short_unless_overridden) {
    const char *const cases[][2] = {{"sortlab info", "'1000'"},
                                    {"GOMP_SPINCOUNT=7 sortlab info", "'7'"},
                                    {"OMP_WAIT_POLICY=passive sortlab info", "'0'"},
                                    {"sortlab compare --help", "'300000'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *line =
            run_shell_checked("unset OMP_WAIT_POLICY GOMP_SPINCOUNT; "
                              "OMP_DISPLAY_ENV=verbose %s 2>&1 | grep GOMP_SPINCOUNT",
                              cases[i][0]);
        cr_expect(strstr(line, cases[i][1]), "%s: %s", cases[i][0], line);
    }
}
#endif
