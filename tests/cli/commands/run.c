/* sortlab run on text and .npy files, and sortlab compare rows. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

static void expect_text_output(const char *input, const char *arguments, const char *expected) {
    enter_scratch_directory();
    write_file("in.txt", input, strlen(input));
    cr_expect_str_eq(run_shell_checked("sortlab run %s in.txt", arguments), expected, "%s", input);
}

Test(run, text_format_is_preserved) {
    expect_text_output("3 1 2\n\n  -1 -5  0", "batcher", "1 2 3\n-5 -1 0\n");
    expect_text_output("\xEF\xBB\xBF# a, b\r\n3, 1,\r\n,,\r\n\"2\",1 # c\r\n", "linear",
                       "\xEF\xBB\xBF# a, b\r\n1, 3,\r\n, ,\r\n1, 2, # c\r\n");
    expect_text_output("1;2\r3;4\r", "ring --descending", "2;1\n4;3\n");
    expect_text_output("4\t3\t2\t1\n", "K1", "3\t4\t1\t2\n");
    expect_text_output("9223372036854775807 -9223372036854775808", "K1",
                       "-9223372036854775808 9223372036854775807\n");
    expect_text_output("nan 2 -0.0 5e-324 -inf 0.1", "hybrid",
                       "-inf -0.0 4.94065645841247e-324 0.1 2.0 nan\n");
    expect_text_output("18446744073709551615 1", "K1 --type uint64", "1 18446744073709551615\n");
    expect_text_output("0.1 -3", "K1 --type float", "-3.0 0.1\n");
}

Test(run, large_text_is_processed_in_parallel) {
    run_shell_checked("seq 300000 | paste -d, - - - >sorted.csv && "
                      "awk -F, '{ print $3 \",\" $1 \",\" $2 }' sorted.csv >in.csv && "
                      "sortlab run batcher in.csv out.csv --threads 3 && cmp out.csv sorted.csv && "
                      "sed '50000s/$/,1/; 90000s/^/x/' in.csv >bad.csv");
    expect_rejection("sortlab run batcher bad.csv out.csv --threads 3",
                     "line 50000: the row has 4");
    expect_rejection("sortlab run batcher in.csv /dev/full --threads 3", "No space left");
}

Test(run, invalid_text_reports_line_and_writes_no_file) {
    static const char *const cases[][2] = {
        {"1 2\\n\\n3", "line 3: the row has 1 value, and"},
        {"1 2\\n3 x", "line 2, cell 2: 'x' is not a number"},
        {"1,2\\n#DIV/0!,3", "line 2, cell 1: '#DIV/0!' is not a number"},
        {"1,2,#N/A", "'#N/A' is not a number"},
        {"1 0x10", "not a number"},
        {"1 1e999", "too large"},
        {"1 9223372036854775808", "cannot hold (reading int64)"},
        {"0.5 1\\n1 9007199254740993", "line 2, cell 2"},
        {"", "no rows"},
        {"1\\0 2", "neither UTF-8"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char command[128];
        snprintf(command, sizeof command, "printf '%s' | sortlab run linear - out", cases[i][0]);
        expect_rejection(command, cases[i][1]);
    }
    expect_rejection("echo 1 256 | sortlab run K1 - out --type uint8", "cannot hold");
    expect_rejection("echo 1 2 | sortlab run K1 - out --steps out", "two outputs");
    expect_rejection("echo 1 2 | sortlab run K1 - new --steps ./new", "two outputs");
    expect_rejection(
        ": >old; ln -s old link; echo 1 2 | sortlab run K1 - old --argsort link; s=$?; "
        "rm old link; exit $s",
        "two outputs");
    expect_rejection("echo 1 2 | sortlab run K1 - --steps /dev/stdout", "two outputs");
    expect_rejection("echo 1 2 3 | sortlab run ring - out", "even");
    cr_expect_str_eq(run_shell_checked("ls"), "");
}

static const char numpy_check_script[] =
    "import subprocess, sys, numpy as np\n"
    "random = np.random.default_rng(1)\n"
    "def check_run(network, rows, *options):\n"
    "    np.save('a.npy', rows)\n"
    "    subprocess.run(['sortlab', 'run', network, 'a.npy', 'a.npy', '--device', sys.argv[1], "
    "*options], check=True)\n"
    "    out = np.load('a.npy')\n"
    "    assert out.dtype == rows.dtype and np.array_equal(out, np.sort(rows)), (network, "
    "rows.dtype)\n"
    "    return out\n"
    "def draw_array(shape, dtype): return random.integers(-999, 999, shape).astype(dtype)\n"
    "check_run('batcher', draw_array((150001, 9), 'u4'))\n"
    "check_run('hybrid', np.asfortranarray(draw_array((70, 6), '>f4')))\n"
    "check_run('bitonic', draw_array((2, 3, 5), 'i1'))\n"
    "check_run('linear', draw_array((0, 5), 'f8'))\n"
    "rows, payload = draw_array((33, 8), 'i2'), draw_array((33, 8), 'f8')\n"
    "out = check_run('ring', rows, '--argsort', 'i.npy', '--steps', 's.npy')\n"
    "assert np.array_equal(np.take_along_axis(rows, np.load('i.npy'), 1), out)\n"
    "assert np.load('s.npy').shape == (33,)\n"
    "np.save('p.npy', payload)\n"
    "check_run('ring', rows, '--payload', 'p.npy', '--payload-output', 'q.npy')\n"
    "assert np.array_equal(np.take_along_axis(payload, np.load('i.npy'), 1), np.load('q.npy'))\n"
    "check_run('linear', np.arange(5000)[::-1], '--steps', 's.txt')\n"
    "assert open('s.txt').read() == '5000\\n'\n"
    "for name, dtype in ('uint8', 'u1'), ('int64', 'i8'), ('float', 'f4'):\n"
    "    subprocess.run(['sortlab', 'run', 'K1', '-', 't.npy', '--type', name], input=b'2 1\\n3 "
    "4', check=True)\n"
    "    assert np.load('t.npy').dtype == dtype and np.load('t.npy').tolist() == [[1, 2], [3, 4]]\n"
    "if sys.argv[1] == 'gpu': check_run('bitonic', draw_array(100001, 'f4'))\n";

static void check_with_numpy(const char *device) {
    enter_scratch_directory();
    write_file("check.py", numpy_check_script, strlen(numpy_check_script));
    run_shell_checked(
        "$(python3 -c 'import numpy' 2>/dev/null && echo python3 || echo /usr/bin/python3) "
        "check.py %s",
        device);
}

Test(run, npy_output_matches_numpy_on_cpu) {
    check_with_numpy("cpu");
}

Test(run, npy_output_matches_numpy_on_gpu) {
    const shell_result probe_result = run_shell("echo 2 1 | sortlab run K1 - --device gpu");
    if (probe_result.status == 2 &&
        (strstr(probe_result.err, "no GPU") || strstr(probe_result.err, "without CUDA")))
        cr_skip_test("%s", probe_result.err);
    check_with_numpy("gpu");
}

Test(run, step_counts_match_trace) {
    cr_expect_str_eq(
        run_shell_checked("seq -s, 16 | sortlab run hybrid - out --descending --steps -"), "9\n");
    cr_expect_str_eq(run_shell_checked("printf '2 1 3\\n3 2 1' | sortlab run K1 - out --steps -"),
                     "1\n-1\n");
}

Test(compare_rows, every_sorter_is_verified) {
    static const char *const variants[] = {"-w 3", "--type int64", "--payload"};
    static const size_t min_verified_counts[] = {8, 7, 5};
    for (int i = 0; i < 3; i++) {
        json_t *comparison = run_shell_json(
            "sortlab compare rows -n 12 --count 1e4 --runs 1 --format json %s", variants[i]);
        cr_expect_eq(
            json_integer_value(json_object_get(json_object_get(comparison, "workload"), "count")),
            9996);
        size_t index, verified_count = 0;
        json_t *result;
        json_array_foreach(json_object_get(comparison, "results"), index, result) verified_count +=
            json_is_true(json_object_get(result, "verified"));
        cr_expect_geq(verified_count, min_verified_counts[i]);
    }
}

Test(compare_rows, detects_non_sorting_network_file) {
    cr_expect_eq(
        run_shell(
            "echo 0:1,1:2 >net; sortlab compare rows --network net --count 999 --only network")
            .status,
        1);
    expect_rejection("sortlab compare rows -n 64 --count 10", "less than one row");
    expect_rejection("sortlab compare numbers -n 4", "--wires does not apply to numbers");
}

Test(compare_rows, sweep_plots_one_panel_per_alphabet) {
    run_shell_checked(
        "sortlab compare rows -n 6,8 -w 2,99 --count 1000 --runs 1 --device cpu --plot a.svg");
    cr_expect(strstr(read_file("a.svg", NULL), "2 keys") &&
              strstr(read_file("a.svg", NULL), "99 keys"));
}
