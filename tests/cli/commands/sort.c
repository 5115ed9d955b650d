/* sortlab sort, on files that NumPy wrote and against NumPy's stable sort. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

static const char PRELUDE[] =
    "import numpy as np, subprocess, warnings\n"
    "warnings.simplefilter('ignore')\n"
    "rng = np.random.default_rng(1)\n"
    "def make_array(dtype, n=3000):\n"
    "    dtype = np.dtype(dtype)\n"
    "    return np.frombuffer(bytearray(rng.bytes(n * dtype.itemsize)), dtype)\n"
    "def check_sort(a, keys, *options, version=None):\n"
    "    with open('in.npy', 'wb') as f: np.lib.format.write_array(f, a, version)\n"
    "    subprocess.run(['sortlab', 'sort', 'in.npy', 'out.npy', *options], check=True)\n"
    "    order = np.argsort(~keys if '--descending' in options else keys, kind='stable')\n"
    "    b = np.load('out.npy')\n"
    "    assert b.dtype == a.dtype and b.shape == a.shape, options\n"
    "    def read_rows(name): return np.fromfile(name, 'u1')[-a.nbytes:].reshape(len(a), -1)\n"
    "    assert a.size == 0 or (read_rows('out.npy') == read_rows('in.npy')[order]).all(), "
    "options\n";

static const char *run_numpy_script(const char *code) {
    write_file("prelude.py", PRELUDE, strlen(PRELUDE));
    write_file("code.py", code, strlen(code));
    /* Debian's python3-numpy is installed for /usr/bin/python3, which may not be first on the
     * PATH. */
    return run_shell_checked(
        "cat prelude.py code.py | /usr/bin/python3 - && rm prelude.py code.py");
}

Test(sort, structured_arrays_preserve_dtype_and_bytes) {
    run_numpy_script(
        "a = make_array([('ir', 'i4'), ('id', 'i4'), ('r', 'f8', 3), ('p', 'f8', 3)]); a['ir'] %= "
        "5\n"
        "check_sort(a, a['ir'], '--key', 'ir')\n"
        "check_sort(a, a['ir'], '--key', 'ir', '--descending', version=(2, 0))\n"
        "check_sort(a, a['id'], '--key', 'i32@4')\n"
        "xyz = [('x', 'f8'), ('y', 'f8'), ('z', 'f8')]\n"
        "a = make_array([('r', xyz), ('u', xyz), ('E', 'f8', 3), ('at', [('g', 'u1'), ('cell', "
        "'i8')]), "
        "('s', 'S3')])\n"
        "assert a.itemsize == 84; check_sort(a, a['at']['cell'], '--key', 'at.cell')\n"
        "a = make_array(np.dtype([('b', 'u1'), ('t', 'M8[ns]'), ('n', 'U2'), ('k', '>i2')], "
        "align=True))\n"
        "check_sort(a, a['k'], '--key', 'k'); check_sort(a, a['b'], '--key', 'b')\n"
        "for name in ['it\\'s \"(L)\", True', 'caf\\xe9\\t', '\\u044f']:\n"
        "    a = make_array([('x', 'f4'), (('title', name), 'u2')]); check_sort(a, a[name], "
        "'--key', name)\n");
}

Test(sort, sorts_scalar_arrays_and_matrices) {
    run_numpy_script(
        "for t in 'i1 u1 i2 u2 i4 u4 i8 u8 >i4 >u8'.split(): a = make_array(t); check_sort(a, a)\n"
        "a = make_array('i4').reshape(-1, 6); check_sort(a, a[:, 4], '--key', '4')\n"
        "a = make_array('u1') % 2 == 0; check_sort(a, a)\n"
        "for n in (0, 1): a = make_array('i4')[:n]; check_sort(a, a)\n");
}

Test(sort, sorts_raw_records_in_place_and_prints_buckets) {
    cr_assert_str_eq(
        run_shell_checked("printf c1a2c3b4a5 >a; sortlab sort a a --record-size 2 --key u8@0 "
                          "--format csv; cat a"),
        "key,first,records\n97,0,2\n98,2,1\n99,3,2\na2a5b4c1c3");
    const json_t *buckets = json_object_get(
        run_shell_json("sortlab sort a b --record-size 2 --key i16@0 --format json"), "buckets");
    cr_assert_eq(json_array_size(buckets), 5);
    const char *summary =
        run_shell_checked("seq 1000 1999 >a; sortlab sort a b --record-size 5 --key u32@0");
    cr_assert(strstr(summary, "1000 buckets") && strstr(summary, "largest"), "%s", summary);
}

Test(sort, invalid_input_is_reported_and_preserves_files) {
    run_numpy_script("np.save('a.npy', make_array([('ir', 'i4'), ('E', 'f8')]))\n"
                     "np.save('f.npy', np.asfortranarray(make_array('i4').reshape(-1, 3)))\n"
                     "np.save('o.npy', np.array([None])); np.savez('z.npz', [1])\n");
    run_shell_checked("echo old >out; cp a.npy copy; head -c 1000 a.npy >cut.npy; head -c 20 a.npy "
                      ">stub.npy; printf 1234567 >raw");
    expect_rejection("sortlab sort a.npy out --key id", "no field 'id'; its integer fields: ir");
    expect_rejection("sortlab sort a.npy out --key E", "not a scalar integer");
    expect_rejection("sortlab sort a.npy out", "--key");
    expect_rejection("sortlab sort a.npy out --key ir --record-size 56", "records of 12 bytes");
    expect_rejection("sortlab sort cut.npy out --key ir", "truncated");
    expect_rejection("sortlab sort stub.npy out --key ir", "truncated");
    expect_rejection("sortlab sort f.npy out --key 0", "Fortran");
    expect_rejection("sortlab sort o.npy out", "Python objects");
    expect_rejection("sortlab sort z.npz out", "archive");
    expect_rejection("sortlab sort raw out --record-size 4 --key i32@0", "--record-size is wrong");
    expect_rejection("sortlab sort raw out --record-size 7 --key i32@4", "does not fit");
    expect_rejection("sortlab sort missing out", "No such file");
    expect_rejection("sortlab sort a.npy /dev/full --key ir", "No space left");
    expect_rejection("ulimit -f 8; sortlab sort a.npy a.npy --key ir", "cannot write a.npy");
    cr_assert_str_eq(run_shell_checked("cmp a.npy copy && cat out && ls -A | wc -l"), "old\n9\n");
}

Test(sort, gpu_output_matches_cpu) {
    if (!json_is_string(json_object_get(run_shell_json("sortlab info --format json"), "gpu")))
        cr_skip_test("no GPU");
    run_shell_checked(
        "seq 100000 399999 >a; for d in cpu gpu; do sortlab sort a $d --record-size 7 --key "
        "u16@3 --device $d; done; cmp cpu gpu");
}
