/* sortlab steps, sortlab-mpi steps and sortlab inversions. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

static const char *get_json_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    cr_assert(text, "no %s", key);
    return text;
}

static void expect_json_subset(const json_t *object, const char *expected_text) {
    json_t *expected = json_loads(expected_text, 0, NULL), *value = NULL;
    const char *key = NULL;
    cr_assert(expected);
    json_object_foreach(expected, key, value) {
        cr_assert(json_equal(json_object_get(object, key), value), "%s differs", key);
    }
    json_decref(expected);
}

Test(steps, json_has_record_per_network_size_and_alphabet) {
    const json_t *results = run_shell_json(
        "sortlab steps linear ring -n 4,6 -w 2..3,permutations --inversions --format json");
    cr_assert_eq(json_array_size(results), 12);
    expect_json_subset(
        json_array_get(results, 0),
        "{\"network\":\"linear\",\"n\":4,\"w\":2,\"inputs\":\"16\",\"unsorted\":\"0\","
        "\"histogram\":[\"5\",\"2\",\"4\",\"4\",\"1\"],\"mean_steps\":\"13/8\","
        "\"max_steps\":4,\"mean_exchanges\":\"3/2\","
        "\"mean_inversions\":[\"3/2\",\"1/1\",\"7/16\",\"1/16\",\"0/1\"]}");
    expect_json_subset(json_array_get(results, 8),
                       "{\"network\":\"ring\",\"n\":4,\"w\":\"permutations\","
                       "\"mean_steps\":\"17/8\",\"mean_exchanges\":\"7/3\"}");
    expect_json_subset(
        json_array_get(json_object_get(json_array_get(results, 8), "exchange_rates"), 1),
        "{\"layer\":1,\"comparator\":[0,3],\"rate\":\"1/2\"}");
}

Test(steps, non_sorting_network_has_no_mean) {
    const json_t *result = json_array_get(run_shell_json("sortlab steps K1 -n 4 --format json"), 0);
    cr_assert_str_eq(get_json_string(result, "unsorted"), "9");
    cr_assert_null(json_object_get(result, "mean_steps"));
    cr_assert_null(json_object_get(result, "max_steps"));
}

Test(steps, table_and_csv_contain_histogram) {
    const char *table = run_shell_checked("sortlab steps linear ring -n 4 --descending");
    cr_assert(strstr(table, "1.6250") && strstr(table, "    3       4     2\n    4       1\n"));
    cr_assert(strstr(run_shell_checked("sortlab steps ring -n 4 --format csv"),
                     "network,n,w,inputs,unsorted,mean_steps,max_steps,steps,count\n"
                     "ring,4,2,16,0,1.187500000000,3,0,5\n"));
}

Test(steps, estimate_is_labeled_and_deterministic_per_seed) {
    const char *command = "sortlab steps ring -n 100 -w permutations --samples 1000";
    cr_assert(strstr(run_shell_checked("%s", command), "estimates"));
    const json_t *first_run =
        json_array_get(run_shell_json("%s --format json --seed 1", command), 0);
    const json_t *same_seed_run =
        json_array_get(run_shell_json("%s --format json --seed 1 --threads 3", command), 0);
    const json_t *different_seed_run =
        json_array_get(run_shell_json("%s --format json --seed 2", command), 0);
    cr_assert(json_is_true(json_object_get(first_run, "estimate")));
    cr_assert_eq(json_array_size(json_object_get(first_run, "mean_steps_ci95")), 2);
    cr_assert_str_eq(get_json_string(first_run, "mean_steps"),
                     get_json_string(same_seed_run, "mean_steps"));
    cr_assert_str_neq(get_json_string(first_run, "mean_steps"),
                      get_json_string(different_seed_run, "mean_steps"));
}

Test(steps, dry_run_prints_only_plan) {
    const json_t *plan = json_array_get(
        run_shell_json("sortlab steps ring -n 28 -w 9 --device cpu --dry-run --format json"), 0);
    cr_assert_str_eq(get_json_string(plan, "engine"), "chains");
    cr_assert_gt(json_real_value(json_object_get(plan, "seconds")), 0);
    const json_int_t bytes = json_integer_value(json_object_get(plan, "bytes"));
    cr_assert(bytes > 0 && bytes < 1 << 30);
    cr_assert_null(json_object_get(plan, "histogram"));
}

Test(steps, gnuplot_is_required_only_for_plots) {
    run_shell_checked("sortlab steps ring hybrid -n 8 --inversions --plot steps.svg");
    cr_assert(strstr(read_file("steps.svg", NULL), "mean inversions left"));
    run_shell_checked("sortlab inversions -n 8 -w 3,permutations --plot inversions.svg");
    cr_assert(strstr(read_file("inversions.svg", NULL), "n = 8, 3 letters"));
    const shell_result result =
        run_shell("p=$(command -v sortlab); PATH=/none $p steps ring -n 4 --plot a.svg");
    cr_assert_eq(result.status, 2);
    cr_assert(strstr(result.out, "1.1875") && strstr(result.err, "gnuplot-nox"));
}

Test(steps, invalid_input_is_rejected_before_counting) {
    expect_rejection("sortlab steps", "needs a network");
    expect_rejection("sortlab steps ring", "-n 16");
    expect_rejection("sortlab steps ring -n 32,7 -w 9", "even number of wires");
    expect_rejection("sortlab steps wring -n 8", "wring");
    expect_rejection("sortlab steps ring -n 8 -w nine", "permutations");
    expect_rejection("sortlab steps ring -n 8 -w 5..3", "at least 5");
    expect_rejection("sortlab steps ring -n 66 -w 9", "from samples (--samples 10000)");
    expect_rejection("sortlab steps ring -n 32,64 -w 9", "ring, n = 64, 9 letters: ");
    expect_rejection("sortlab steps ring -n 32 -w 9 --plot steps.gif", "steps.gif");
    expect_rejection("sortlab inversions -n 60000 -w 9", "try fewer wires");
}

Test(steps, checkpoint_of_different_job_is_rejected) {
    run_shell_checked("sortlab steps ring -n 8 -w 3 --engine chains --checkpoint saved");
    cr_assert(
        strstr(run_shell_checked("sortlab steps ring -n 8 -w 3 --checkpoint saved"), "chains"));
    expect_rejection("sortlab steps ring -n 8 -w 4 --checkpoint saved", "another job");
    expect_rejection("sortlab steps linear -n 8 -w 3 --checkpoint saved", "another job");
    expect_rejection("sortlab steps ring -n 8 -w 3 --engine scalar --checkpoint saved",
                     "chains engine");
    run_shell_checked("sed -i s/'\"version\":1'/'\"version\":2'/ saved");
    expect_rejection("sortlab steps ring -n 8 -w 3 --checkpoint saved", "version 2");
    expect_rejection("sortlab steps ring -n 8 --checkpoint missing/saved", "missing/saved");
}

/* Open MPI leaks memory, which LeakSanitizer would report as a failure. */
#define MPIRUN                                                                                     \
    "ASAN_OPTIONS=detect_leaks=0 "                                                                 \
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun --oversubscribe -n 3 "       \
    "sortlab-mpi "

Test(steps, mpi_result_matches_serial_and_prints_once) {
    if (run_shell("command -v mpirun && command -v sortlab-mpi").status != 0)
        cr_skip_test("built without MPI");
    const char *job = "steps hybrid -n 12 -w 2,9 --inversions --format csv";
    cr_assert_str_eq(run_shell_checked(MPIRUN "%s --checkpoint saved", job),
                     run_shell_checked("sortlab %s", job));
    const shell_result rejected_result = run_shell(MPIRUN "steps ring -n 7");
    const char *message = strstr(rejected_result.err, "even number");
    cr_assert_eq(rejected_result.status, 2);
    cr_assert(message && !strstr(message + 1, "even number"));
    const shell_result failed_result =
        run_shell(MPIRUN "steps ring -n 8 --checkpoint missing/saved");
    message = strstr(failed_result.err, "cannot write");
    cr_assert(failed_result.status == 2 && message && !strstr(message + 1, "cannot write"), "%s",
              failed_result.err);
}

Test(inversions, json_contains_mahonian_numbers) {
    expect_json_subset(
        json_array_get(run_shell_json("sortlab inversions -n 4 -w permutations --format json"), 0),
        "{\"inputs\":\"24\",\"histogram\":[\"1\",\"3\",\"5\",\"6\",\"5\",\"3\",\"1\"],"
        "\"mean\":\"3/1\",\"variance\":\"13/6\",\"max_inversions\":6}");
}
