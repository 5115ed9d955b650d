/* Every command under allocation failures, full disks, closed pipes and signals. */
#include "support/arithmetic.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SMALL_BENCHMARK_OPTIONS " --count 300 --runs 1 --seconds 1e9 --device cpu"

/* Each command needs only the files of create_input_files, and writes only files named out*. */
static const struct {
    const char *arguments, *output_file;
    bool writes_stdout;
} commands[] = {
    {"info", NULL, true},
    {"tables", NULL, true},
    {"steps ring hybrid -n 6 -w 3 --inversions --plot out.svg", "out.svg", true},
    {"steps ring -n 6 --samples 50 --format json", NULL, true},
    {"inversions -n 9 -w 3 --plot out.png", "out.png", true},
    {"search -n 4 --work 1e5", NULL, true},
    {"trace ring 3 1 4 2", NULL, true},
    {"verify batcher -n 6 --redundant", NULL, true},
    {"show ring -n 8", NULL, true},
    {"show batcher -n 16 -o out.svg", "out.svg", false},
    {"run batcher rows.txt", NULL, true},
    {"run ring rows.txt out.txt --argsort out2.txt", "out.txt", false},
    {"sort rows.txt out.bin --record-size 4 --key u16@0", "out.bin", true},
    {"compare particles --only copy,sortlab,tpt3 --save out.json" SMALL_BENCHMARK_OPTIONS,
     "out.json", true},
    {"compare rows --only copy,network --plot out.pdf" SMALL_BENCHMARK_OPTIONS, "out.pdf", true},
};

static void create_input_files(void) {
    run_shell_checked("yes 4 3 2 1 | head -n 400 >rows.txt");
}

/* Like expect_rejection; also expects an unchanged `output_file` and no leftover temporary file. */
static void expect_failure_preserves_output(const char *command_line, const char *output_file,
                                            const char *expected_message) {
    run_shell_checked("rm -f out*; echo old >%s", output_file);
    expect_rejection(command_line, expected_message);
    cr_expect_str_eq(run_shell_checked("cat %s; ls -A | wc -l", output_file), "old\n2\n", "%s",
                     command_line);
}

Test(failures, full_or_closed_stdout_is_reported) {
    create_input_files();
    /* In the second case, the pipe's only reader is closed before the command starts. */
    static const char *const outputs[][2] = {{">/dev/full", "standard output: No space left"},
                                             {"3<>pipe >pipe 3<&-", "standard output: Broken pipe"},
                                             {">&-", "standard output: Bad file descriptor"}};
    run_shell_checked("mkfifo pipe");
    for (size_t i = 0; i < SL_LENGTH(commands); i++)
        for (size_t j = 0; commands[i].writes_stdout && j < SL_LENGTH(outputs); j++) {
            char command_line[256];
            snprintf(command_line, sizeof command_line, "sortlab %s --threads 1 %s",
                     commands[i].arguments, outputs[j][0]);
            expect_rejection(command_line, outputs[j][1]);
        }
}

Test(failures, failed_write_preserves_existing_file) {
    create_input_files();
    for (size_t i = 0; i < SL_LENGTH(commands); i++) {
        char command_line[256];
        snprintf(command_line, sizeof command_line,
                 "ulimit -f 2; sortlab %s --threads 1 >/dev/null", commands[i].arguments);
        if (commands[i].output_file)
            expect_failure_preserves_output(command_line, commands[i].output_file,
                                            "File too large");
    }
}

Test(failures, plot_on_full_disk_is_reported) {
    expect_rejection("ln -s /dev/full a.svg; sortlab steps ring -n 4 --plot a.svg",
                     "No space left");
    expect_rejection("mkdir r; ln -s /dev/full r/table.csv; sortlab reproduce r --parts "
                     "table" SMALL_BENCHMARK_OPTIONS,
                     "table.csv: No space left");
}

/* A partial commit would leave a payload that does not correspond to the values. */
Test(failures, run_commits_outputs_atomically) {
    expect_rejection("echo 2 1 >a; echo 7 8 >p; echo old >s; "
                     "sortlab run K1 a /dev/full --payload p --payload-output p --steps s",
                     "No space left");
    cr_expect_str_eq(run_shell_checked("cat a p s"), "2 1\n7 8\nold\n");
}

/* Installs a gnuplot stub that writes partial output and then executes `script_tail`. */
static void install_fake_gnuplot(const char *script_tail) {
    run_shell_checked(
        "mkdir -p bin; printf '#!/bin/sh\\necho half\\n%s\\n' >bin/gnuplot; chmod +x bin/*",
        script_tail);
}

Test(failures, failed_or_interrupted_plot_preserves_existing_file) {
    install_fake_gnuplot("echo broken >&2; exit 1");
    expect_failure_preserves_output("PATH=$PWD/bin:$PATH sortlab steps ring -n 4 --plot out.svg",
                                    "out.svg", "gnuplot failed: broken");
    static const char *const signals[][2] = {{"kill -INT $PPID", "130\n"},
                                             {"kill -TERM $PPID", "143\n"}};
    for (size_t i = 0; i < SL_LENGTH(signals); i++) {
        install_fake_gnuplot(signals[i][0]);
        const shell_result result =
            run_shell("PATH=$PWD/bin:$PATH env --default-signal sortlab steps ring "
                      "-n 4 --plot out.svg >/dev/null; echo $?");
        cr_expect_str_eq(result.out, signals[i][1]);
        cr_expect(strstr(result.err, "sortlab: interrupted"), "%s", result.err);
        cr_expect_str_eq(run_shell_checked("cat out.svg; ls -A | wc -l"), "old\n2\n");
    }
}

/* Each command blocks reading an input from a pipe, which the test opens and never writes. */
Test(failures, interrupt_is_reported) {
    static const char *const blocking_commands[] = {
        "steps pipe",          "verify pipe",
        "trace pipe 2 1",      "show pipe -o out.svg",
        "run K1 pipe out.txt", "compare rows --network pipe --save out.json"};
    run_shell_checked("mkfifo pipe");
    for (size_t i = 0; i < SL_LENGTH(blocking_commands); i++) {
        const shell_result result = run_shell(
            "env --default-signal sortlab %s & exec 3>pipe; kill -INT $!; wait $!; echo $?; ls -A",
            blocking_commands[i]);
        cr_expect_str_eq(result.out, "130\npipe\n", "%s: %s", blocking_commands[i], result.out);
        cr_expect(strstr(result.err, "sortlab: interrupted"), "%s: %s", blocking_commands[i],
                  result.err);
    }
}

Test(failures, truncation_of_mapped_input_is_reported) {
    run_shell_checked(
        "/usr/bin/python3 -c 'import numpy; numpy.save(\"a.npy\", numpy.ones((9999, 2)))'; "
        "mkfifo pipe");
    expect_rejection("sortlab run pipe a.npy out & (: >a.npy; echo 0:1) >pipe; wait $!", "shrank");
    cr_expect_str_eq(run_shell_checked("ls -A"), "a.npy\npipe\n");
}

/* AddressSanitizer replaces malloc, and needs terabytes of address space. */
static void skip_if_sanitized(void) {
    if (strstr(run_shell("ASAN_OPTIONS=help=1 sortlab --version").err, "AddressSanitizer"))
        cr_skip_test("not under a sanitizer");
}

Test(failures, job_exceeding_memory_limit_is_rejected) {
    skip_if_sanitized();
    run_shell_checked("truncate -s 400M big; /usr/bin/python3 -c 'import numpy.lib.format as f; "
                      "f.open_memmap(\"big.npy\", \"w+\", \"i4\", (10**7, 8))'");
    static const char *const jobs[] = {
        "sort big out --record-size 4 --key i32@0", "run batcher big.npy out --argsort out2",
        "compare particles --device cpu", "steps ring -n 32 -w 9 --device cpu",
        "inversions -n 700 -w permutations",
        /* --inversions: each counting method, then jobs that fit individually but not together. */
        "steps 'take(500,linear)' -n 4096 --samples 2 --inversions",
        "steps 'take(32000,linear)' -n 20 -w 2^32 --inversions --dry-run",
        "steps 'take(100,linear)' -n 4096 -w 2..9 --samples 2 --inversions"};
    for (size_t i = 0; i < SL_LENGTH(jobs); i++) {
        char command_line[256];
        snprintf(command_line, sizeof command_line, "ulimit -d 100000; sortlab %s --threads 1",
                 jobs[i]);
        expect_rejection(command_line, " is free");
    }
    expect_rejection("ulimit -d 100000; sortlab trace linear $(seq 2000 -1 1)", "do not fit");
    expect_rejection(
        "ulimit -d 100000; sortlab inversions -n 450 -w permutations --format json --threads 1",
        "do not fit");
    run_shell_checked(
        "ulimit -d 100000; sortlab trace linear $(seq 2000 -1 1) --format json >/dev/null");
    /* The OpenMP runtime prints this message: the first is from libgomp, the second from libomp. */
    const shell_result result =
        run_shell("ulimit -d 100000; OMP_STACKSIZE=1G sortlab steps ring -n 16 --threads 4");
    cr_expect_eq(result.status, 2);
    cr_expect(strstr(result.err, "Thread creation failed") ||
                  strstr(result.err, "resources for OMP thread"),
              "%s", result.err);
    cr_expect_str_eq(run_shell_checked("ls -A"), "big\nbig.npy\n");
}

/* Compiles `source` to ../NAME.so, for LD_PRELOAD. */
static void build_preload_library(const char *name, const char *source) {
    skip_if_sanitized();
    write_file("../preload.c", source, strlen(source));
    run_shell_checked("cc -D_GNU_SOURCE -shared -fPIC ../preload.c -o ../%s.so -ldl", name);
}

/* A library whose exit handler runs before the command's, flushes, and changes errno. */
static const char flush_at_exit_source[] =
    "#include <dlfcn.h>\n#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "static void flush_stdout(void) { fflush(stdout); errno = ENOENT; }\n"
    "int on_exit(void (*handler)(int, void *), void *context) {\n"
    "    ((__typeof__(&on_exit))dlsym(RTLD_NEXT, \"on_exit\"))(handler, context);\n"
    "    return atexit(flush_stdout); }\n";

Test(failures, library_exit_handler_preserves_stdout_errno) {
    build_preload_library("flush", flush_at_exit_source);
    expect_rejection("LD_PRELOAD=../flush.so sortlab steps ring -n 4 >/dev/full", "No space left");
    if (run_shell("command -v sortlab-mpi").status == 0)
        expect_rejection("LD_PRELOAD=../flush.so sortlab-mpi steps ring -n 4 >/dev/full",
                         "No space left");
}

static const char missing_proc_source[] =
    "#include <dlfcn.h>\n#include <errno.h>\n#include <stdio.h>\n#include <string.h>\n"
    "FILE *fopen(const char *path, const char *mode) {\n"
    "    if (!strncmp(path, \"/proc/\", 6)) { errno = ENOENT; return 0; }\n"
    "    return ((__typeof__(&fopen))dlsym(RTLD_NEXT, \"fopen\"))(path, mode); }\n";

Test(failures, available_memory_is_unknown_but_bounded_without_procfs) {
    build_preload_library("no_proc", missing_proc_source);
    const char *info = "sortlab info --format json";
    cr_expect(json_is_integer(json_object_get(run_shell_json("%s", info), "free_memory_bytes")));
    cr_expect(json_is_null(
        json_object_get(run_shell_json("LD_PRELOAD=../no_proc.so %s", info), "free_memory_bytes")));
    expect_rejection("LD_PRELOAD=../no_proc.so sortlab steps ring -n 50 --engine chains --dry-run "
                     "--device cpu",
                     "of memory");
}

/* Fails allocation number FAILING_ALLOCATION, counted from the command's on_exit call. If that
 * variable is 0, prints the allocation count instead. */
static const char failing_malloc_source[] =
    "#include <dlfcn.h>\n#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, "
    "size_t),\n"
    "    *__libc_memalign(size_t, size_t);\n"
    "static _Atomic long count; static long failing_index = -1;\n"
    "static int should_fail(void) { return failing_index >= 0 && ++count == failing_index && "
    "(errno = ENOMEM); }\n"
    "void *malloc(size_t n) { return should_fail() ? 0 : __libc_malloc(n); }\n"
    "void *calloc(size_t k, size_t n) { return should_fail() ? 0 : __libc_calloc(k, n); }\n"
    "void *realloc(void *p, size_t n) { return should_fail() ? 0 : __libc_realloc(p, n); }\n"
    "int posix_memalign(void **p, size_t a, size_t n) {\n"
    "    return should_fail() || !(*p = __libc_memalign(a, n)) ? ENOMEM : 0; }\n"
    "int on_exit(void (*handler)(int, void *), void *context) {\n"
    "    const int result = ((__typeof__(&on_exit))dlsym(RTLD_NEXT, \"on_exit\"))(handler, "
    "context);\n"
    "    unsetenv(\"LD_PRELOAD\"); failing_index = atol(getenv(\"FAILING_ALLOCATION\")); return "
    "result; }\n"
    "__attribute__((destructor)) static void print_count(void) { if (!failing_index) dprintf(2, "
    "\"%ld\", count); "
    "}\n";

Test(failures, allocation_failure_is_reported_or_recovered) {
    enum { TRIAL_COUNT = 12 };
    build_preload_library("fail", failing_malloc_source);
    create_input_files();
    const char *command_format =
        "rm -f out*; FAILING_ALLOCATION=%ld LD_PRELOAD=../fail.so sortlab %s --threads 1";
    for (size_t i = 0; i < SL_LENGTH(commands); i++) {
        const char *arguments = commands[i].arguments;
        const long allocation_count =
            strtol(run_shell(command_format, 0L, arguments).err, NULL, 10);
        cr_assert_gt(allocation_count, 0, "%s", arguments);
        if (commands[i].output_file)
            run_shell_checked("mv %s ../expected", commands[i].output_file);
        for (long failing_allocation = 1; failing_allocation <= allocation_count;
             failing_allocation += allocation_count / TRIAL_COUNT + 1) {
            const shell_result result = run_shell(command_format, failing_allocation, arguments);
            const bool is_reported = result.status == 2 && strstr(result.err, "memory");
            cr_expect(is_reported || result.status == 0, "allocation %ld of %s: %d, %s",
                      failing_allocation, arguments, result.status, result.err);
            /* The output of `compare` contains timings; all other outputs are deterministic. */
            if (commands[i].output_file && !strstr(arguments, "compare"))
                run_shell_checked("cmp %s ../expected || { test %d = 2 && test ! -e %s; }",
                                  commands[i].output_file, result.status, commands[i].output_file);
        }
    }
}

Test(failures, tbb_neither_hangs_nor_crashes_when_any_allocation_fails) {
    build_preload_library("fail", failing_malloc_source);
    const char *command_format =
        "timeout 10 env FAILING_ALLOCATION=%ld LD_PRELOAD=../fail.so sortlab compare particles "
        "--only std-sort-par,tbb --count 3000 --runs 1 --threads 2";
    const long allocation_count = strtol(run_shell(command_format, 0L).err, NULL, 10);
    cr_assert_gt(allocation_count, 0);
    for (long failing_allocation = 1; failing_allocation <= allocation_count;
         failing_allocation++) {
        const shell_result result = run_shell(command_format, failing_allocation);
        cr_expect(result.status == 0 || (result.status == 2 && *result.err),
                  "allocation %ld: %d, %s", failing_allocation, result.status, result.err);
    }
}
