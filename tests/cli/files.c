/* File safety: no command overwrites an input, or writes content that contradicts the extension. */
#include "support/arithmetic.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

/* Debian's python3-numpy is installed for /usr/bin/python3, which may not be first on the PATH. */
static void run_numpy_script(const char *code) {
    write_file("../code.py", code, strlen(code));
    run_shell_checked("(echo 'import numpy as np, os, subprocess\ncases_directory = \"%s/\"\n"
                      "def run_sortlab(arguments): subprocess.run(\"sortlab \" + arguments, "
                      "shell=True, check=True)'; "
                      "cat ../code.py) | /usr/bin/python3 -",
                      SORTLAB_CASES_DIRECTORY);
}

#define SMALL_BENCHMARK_OPTIONS " --only copy --runs 1 --device cpu"

Test(files, output_never_replaces_other_input) {
    static const char *const commands[] = {
        ("compare particles --input c --record-size 4 --key u16@0 --save "
         "c" SMALL_BENCHMARK_OPTIONS),
        ("compare rows --network net.txt --count 99 --save net.txt" SMALL_BENCHMARK_OPTIONS),
        "run net.txt c out --steps c",
        "run net.txt c out --argsort link",
        "run net.txt - out --steps c <c",
        "run net.txt c net.txt",
        "run net.txt c p --payload p --payload-output out",
        "run net.txt c out --payload p --payload-output c",
        "show net.txt -o ./net.txt",
        "show 'file(net.txt)' -n 2 -o net.txt",
        "steps net.svg --plot net.svg"};
    run_shell_checked("echo 0:1 | tee net.svg >net.txt; echo 2 1 >c; echo 7 8 >p; ln -s c link");
    for (size_t i = 0; i < SL_LENGTH(commands); i++) {
        const shell_result result = run_shell("sortlab %s", commands[i]);
        cr_expect(result.status == 2 && strstr(result.err, "would replace the input"), "%s: %s",
                  commands[i], result.err);
    }
    expect_rejection("sortlab steps ring -n 4 --checkpoint a.svg --plot a.svg", "two outputs");
    expect_rejection("sortlab run K1 c --steps s >s", "two outputs");
    cr_expect_str_eq(run_shell_checked("cat net.txt net.svg c p"), "0:1\n0:1\n2 1\n7 8\n");
    cr_expect_str_eq(
        run_shell_checked("sortlab show net.txt --format layers -o net.txt; cat net.txt"),
        "[(0,1)]\n");
}

Test(files, failed_standard_output_preserves_old_file) {
    expect_rejection("printf ba >a; sortlab sort a a --record-size 1 --key u8@0 >/dev/full",
                     "No space left");
    cr_expect_str_eq(read_file("a", NULL), "ba");
}

Test(files, extension_matches_content) {
    run_numpy_script("np.save('a.npy', np.array([[2.5, 1], [np.nan, 3]])); np.save('cube.npy', "
                     "np.ones((2, 2, 2)))\n"
                     "np.save('keys.npy', np.array([2, 1]))\n");
    cr_expect_str_eq(run_shell_checked(
                         "sortlab run K1 a.npy a.csv; sortlab run K1 a.npy a.tsv; cat a.csv a.tsv"),
                     "1.0,2.5\n3.0,nan\n1.0\t2.5\n3.0\tnan\n");
    static const char *const commands[] = {"run K1 a.npy out.npz",
                                           "run K1 a.csv out.h5",
                                           "run K1 a.csv - --steps out.json",
                                           "sort keys.npy out.csv",
                                           "sort keys.npy out.bin",
                                           "sort a.csv out.npy --record-size 1 --key u8@0",
                                           "show K1 -n 2 --format svg -o out.png",
                                           "show K1 -n 2 --format layers -o out.json",
                                           "steps K1 -n 2 --checkpoint out.npy",
                                           "compare numbers --save out.csv"};
    for (size_t i = 0; i < SL_LENGTH(commands); i++) {
        const shell_result result = run_shell("sortlab %s", commands[i]);
        cr_expect(result.status == 2 && strstr(result.err, "does not match"), "%s: %s", commands[i],
                  result.err);
    }
    expect_rejection("sortlab run K1 cube.npy out.csv", "cannot hold the shape (2, 2, 2)");
    cr_expect_neq(run_shell("ls out.*").status, 0);
}

Test(files, auxiliary_outputs_preserve_shape) {
    run_numpy_script(
        "rng = np.random.default_rng(1)\n"
        "for shape in (5,), (1, 5), (3, 4, 5), (2, 3, 4, 5):\n"
        "  for order in 'CF':\n"
        "    a = np.asarray(rng.permutation(np.prod(shape)).reshape(shape), '>i2', order)\n"
        "    np.save('a.npy', a); np.save('p.npy', np.ascontiguousarray(-a))\n"
        "    run_sortlab('run batcher a.npy o.npy --argsort i.npy --steps s.npy')\n"
        "    assert np.array_equal(np.load('o.npy'), np.sort(a))\n"
        "    assert np.array_equal(np.load('i.npy'), np.argsort(a))\n"
        "    assert np.load('s.npy').shape == shape[:-1]\n"
        "    run_sortlab('run batcher a.npy o.npy --payload p.npy --payload-output q.npy')\n"
        "    assert np.array_equal(np.load('q.npy'), -np.sort(a))\n"
        "np.save('p.npy', np.zeros((4, 3, 2, 5)))\n"
        "for name in 'type-name.npy', 'fortran-3d.npy':\n"
        "    run_sortlab(f'run batcher \"{cases_directory}matrices/{name}\" o.npy')\n"
        "    assert np.array_equal(np.load('o.npy'), np.sort(np.load(cases_directory + 'matrices/' "
        "+ "
        "name)))\n");
    expect_rejection("sortlab run batcher a.npy o.npy --payload p.npy --payload-output q.npy",
                     "differ in shape: (4, 3, 2, 5) and (2, 3, 4, 5)");
}

Test(files, key_at_offset_has_byte_order_of_field) {
    run_numpy_script(
        "keys = [256, 1, 2]\n"
        "for dtype in '>i4', [('k', '>i4'), ('x', '<i4')], [('k', '>i4', 2)], [('k', '<i4'), "
        "('x', '>i4')]:\n"
        "    a = np.zeros(3, dtype); (a['k'] if a.dtype.names else a).T[...] = keys; "
        "np.save('a.npy', a)\n"
        "    run_sortlab('sort a.npy b.npy --key i32@0')\n"
        "    assert np.array_equal(np.load('b.npy'), a[[1, 2, 0]]), dtype\n");
    expect_rejection("sortlab sort a.npy b.npy --key i64@0", "both byte orders");
}

Test(files, container_file_is_rejected_as_raw_records) {
    static const char *const cases[][2] = {
        {"printf '\\211HDF\\r\\n\\032\\n'", "HDF5"},
        {"head -c 1024 /dev/zero; printf '\\211HDF\\r\\n\\032\\n'", "HDF5"},
        {"echo 1 | gzip", "gzip"},
        {"printf 'PK\\003\\004'", "ZIP"}};
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        run_shell_checked("(%s) >a; cp a copy", cases[i][0]);
        expect_rejection("sortlab sort a a --record-size 1 --key u8@0", cases[i][1]);
        const char *message = run_shell("sortlab sort a a").err;
        cr_expect(strstr(message, cases[i][1]) && !strstr(message, "--record-size"), "%s", message);
        run_shell_checked("cmp a copy");
    }
}

/* The writer's pages stay dirty, so the modification time does not change. */
Test(files, sort_rejects_concurrently_modified_input) {
    run_numpy_script(
        "keys = np.random.default_rng(1).integers(0, 2000, 4000000, 'i4'); keys.tofile('in')\n"
        "mapping = np.memmap('in', 'i4', 'r+'); mapping[:] = keys\n"
        "os.mkfifo('out')\n"
        "sort = subprocess.Popen('sortlab sort in out --record-size 4 --key i32@0'.split(), "
        "stderr=subprocess.PIPE)\n"
        "with open('out', 'rb') as pipe:\n"
        "    mapping[-1] += 1; pipe.read()\n"
        "assert b'in changed while' in sort.communicate()[1] and sort.returncode == 2\n"
        "sort = subprocess.Popen('sortlab sort in new --record-size 4 --key i32@0'.split())\n"
        "while sort.poll() is None: mapping[::997] += 1\n"
        "assert sort.returncode == 2 and not os.path.exists('new')\n");
}
