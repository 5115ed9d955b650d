/* Tests of the compare, reproduce and info commands. */
#include "compare/report/results.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#define SHORT_RUN_OPTIONS " --runs 2 --seconds 1e9"

static const char *get_json_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

Test(compare, json_contains_all_sections_and_measurement_fields) {
    const json_t *comparison =
        run_shell_json("sortlab compare particles --count 5001 --format json" SHORT_RUN_OPTIONS);
    cr_assert(json_object_get(comparison, "machine") && json_object_get(comparison, "workload"));
    unsigned section_mask = 0;
    FOR_EACH_RESULT(result, comparison) {
        if (*get_json_string(result, "section"))
            section_mask |= 1U << strtol(get_json_string(result, "section") + 2, NULL, 10);
        const char *const measurement_fields[] = {
            "median_ms", "mean_ms", "ci95_ms", "samples_ms", "scratch_bytes", "stable", "verified"};
        for (int i = 0; i < 7; i++)
            cr_expect_eq(!json_object_get(result, measurement_fields[i]),
                         *get_json_string(result, "skipped") != 0, "%s",
                         get_json_string(result, "name"));
    }
    cr_assert_eq(section_mask, 0x1FFFE);
}

Test(compare, table_reports_best_sorter_and_observed_stability) {
    const char *out =
        run_shell_checked("sortlab compare particles --count 2e4 --only copy,sortlab,4.9 "
                          "--bins 4 --device cpu" SHORT_RUN_OPTIONS);
    cr_assert(strstr(out, "Best stable: sortlab") && strstr(out, "Best in any order:"), "%s", out);
    cr_assert(strstr(run_shell_checked("sortlab compare particles --count 2e4 --only 4.9 --bins 4 "
                                       "--format csv" SHORT_RUN_OPTIONS),
                     ",no,yes,"));
}

Test(compare, numbers_workload_prints_parikh_tables) {
    const char *out =
        run_shell_checked("sortlab compare numbers --count 3000 --device cpu --seconds 1e9");
    cr_assert(strstr(out, "Table 1") && strstr(out, "Table 2") && strstr(out, "58%"), "%s", out);
}

Test(compare, quadratic_sorter_is_skipped_with_reason) {
    const char *out = run_shell_checked(
        "sortlab compare numbers --count 5e6 --type long --distribution sorted --only QsortST");
    cr_assert(strstr(out, "past the budget"), "%s", out);
}

Test(compare, warns_when_outliers_change_best_sorter) {
    json_t *saved = run_shell_json("sortlab compare particles --count 3000 --only sortlab,tpt3 "
                                   "--format json" SHORT_RUN_OPTIONS);
    for (int has_outlier = 0; has_outlier <= 1; has_outlier++) {
        for (size_t i = 0; i < 2; i++) {
            const double min_ms = 1.0 + 2.0 * (double)i,
                         median_ms = i == 0 && has_outlier ? 16 : min_ms;
            json_object_update_new(json_array_get(json_object_get(saved, "results"), i),
                                   json_pack("{s:[fff],sf,sf,sf}", "samples_ms", min_ms, median_ms,
                                             median_ms, "median_ms", median_ms, "mean_ms",
                                             (min_ms + 2 * median_ms) / 3, "ci95_ms", 0.0));
        }
        json_dump_file(saved, "a.json", 0);
        cr_expect_eq(strstr(run_shell_checked("sortlab compare --from a.json"), "busy?") != NULL,
                     has_outlier);
    }
}

Test(compare, saved_results_reproduce_csv_and_plot) {
    const char *const cases[] = {"--count 3000",
                                 "--count 3000 --bins 1,8,64",
                                 "--count 1e3,4e3,2e4",
                                 "--count 3000 --keys 2,9",
                                 "--count 3000 --distribution sorted,equal",
                                 "--count 1e3,2e3 --keys 2,9 --record-size 8,20"};
    for (int i = 0; i < 6; i++) {
        const char *expected_csv =
            run_shell_checked("sortlab compare particles --only copy,sortlab,tpt3 %s --save a.json "
                              "--format csv" SHORT_RUN_OPTIONS " | cut -d, -f1-9",
                              cases[i]);
        cr_expect_str_eq(
            run_shell_checked("sortlab compare --from a.json --format csv | cut -d, -f1-9"),
            expected_csv);
        cr_expect(strstr(
            run_shell_checked("sortlab compare --from a.json --plot a.svg >/dev/null && cat a.svg"),
            "tpt3"));
    }
}

Test(compare, ranking_plot_uses_median_times) {
    run_shell_checked("sortlab compare particles --only sortlab --device cpu --count 99 --save "
                      "a.json" SHORT_RUN_OPTIONS);
    const char *expected_svg =
        run_shell_checked("sortlab compare --from a.json --plot a.svg >/dev/null; cat a.svg");
    const char *command_format =
        "sed -E 's/(%s_ms\":).*/\\1 999,/' a.json >b.json; sortlab compare --from "
        "b.json --plot a.svg >/dev/null; cat a.svg";
    cr_expect_str_eq(run_shell_checked(command_format, "mean"), expected_svg);
    cr_expect_str_neq(run_shell_checked(command_format, "median"), expected_svg);
}

Test(compare, sweep_reports_skip_reasons_when_no_sorter_is_timed) {
    const shell_result result =
        run_shell("sortlab compare rows -n 4,6 --count 99 --only counting --plot a.svg");
    cr_expect(strstr(result.out, "No sorter was timed") && strstr(result.out, "needs an alphabet"),
              "%s", result.out);
    cr_expect(result.status == 2 && strstr(result.err, "nothing to plot"), "%s", result.err);
}

/* Files saved with format_version 1 must remain loadable. */
Test(compare, format_1_loads_and_verification_error_exits_with_1) {
    const char saved[] =
        "{\"format_version\":1,\"machine\":{\"cpu\":\"=c\",\"threads\":2},\"workload\":{\"name\":"
        "\"particles\",\"count\":9},\"results\":["
        "{\"name\":\"=a\",\"device\":\"cpu\",\"median_ms\":2,\"mean_ms\":2,\"samples_ms\":[2],"
        "\"verified\":true},"
        "{\"name\":\"b\",\"device\":\"cpu\",\"verified\":false,\"fault\":\"out of order\"}]}";
    write_file("a.json", saved, strlen(saved));
    const shell_result result = run_shell("sortlab compare --from a.json --format csv");
    cr_assert_eq(result.status, 1);
    cr_assert(strstr(result.out, "\"'=a\",,,2,2") &&
                  strstr(result.err, "b on the cpu failed verification"),
              "%s", result.out);
    expect_rejection("sed s/:1,/:2,/ a.json >b.json; sortlab compare --from b.json",
                     "newer sortlab");
    expect_rejection("echo [1] >b.json; sortlab compare --from b.json", "not the JSON");
}

static double get_json_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void expect_csv_row_matches_result(const char *row, const json_t *result) {
    cr_assert_not_null(row);
    char expected[256];
    snprintf(expected, sizeof expected, ",%s,%s,%s,", get_json_string(result, "device"),
             get_json_string(result, "type"), get_json_string(result, "name"));
    cr_expect(strstr(row, expected), "%s lacks %s", row, expected);
    if (*get_json_string(result, "skipped"))
        snprintf(expected, sizeof expected, ",%s,", get_json_string(result, "skipped"));
    else
        snprintf(expected, sizeof expected, ",%.6g,%.6g,%.6g,%.6g,%.0f,%.0f,",
                 get_json_number(result, "median_ms"), get_json_number(result, "mean_ms"),
                 get_json_number(result, "deviation_ms"), get_json_number(result, "ci95_ms"),
                 get_json_number(result, "scratch_bytes"), get_json_number(result, "extra_bytes"));
    cr_expect(strstr(row, expected), "%s lacks %s", row, expected);
}

/* `file_name` was saved by sortlab 0.1.0, whose table had `expected_table_row`, with runs of spaces
 * collapsed. Do not regenerate these files. */
static void expect_released_file_renders(const char *file_name, size_t expected_result_count,
                                         const char *expected_table_row) {
    run_shell_checked("cp '%s/comparisons/%s' a.json", SORTLAB_CASES_DIRECTORY, file_name);
    json_t *saved = json_load_file("a.json", 0, NULL);
    cr_assert_not_null(saved);
    cr_expect(json_equal(run_shell_json("sortlab compare --from a.json --format json"), saved));

    const char *table = run_shell_checked("sortlab compare --from a.json | tr -s ' '");
    cr_expect(strstr(table, expected_table_row), "%s", table);

    const char *svg =
        run_shell_checked("sortlab compare --from a.json --plot a.svg >/dev/null && cat a.svg");
    char *csv = strdup(run_shell_checked("sortlab compare --from a.json --format csv"));
    char *remaining_csv = csv;
    strsep(&remaining_csv, "\n"); /* The header row. */
    json_t *comparisons = json_is_array(saved) ? saved : json_pack("[o]", saved);
    size_t result_count = 0;
    FOR_EACH_ITEM(comparison, comparisons)
        FOR_EACH_RESULT(result, comparison) {
            const char *name = get_json_string(result, "name");
            expect_csv_row_matches_result(strsep(&remaining_csv, "\n"), result);
            if (!*get_json_string(result, "skipped"))
                cr_expect(strstr(svg, name), "the plot lacks %s", name);
            result_count++;
        }
    cr_expect_eq(result_count, expected_result_count);
    cr_expect_str_empty(remaining_csv);
    json_decref(comparisons);
    free(csv);
}

Test(compare, released_particle_sweep_renders_with_stored_values) {
    expect_released_file_renders("particles-sweep.json", 12, "\n16000 sortlab 0.118 2.74 1.42\n");
}

Test(compare, released_number_comparison_renders_with_stored_values) {
    expect_released_file_renders("numbers.json", 10,
                                 "\nlong 0.178 0.0234 0.273 0.00798 -35% 57%\n");
}

Test(compare, released_row_comparison_renders_with_stored_values) {
    expect_released_file_renders("rows.json", 6,
                                 "\nstd-sort 0.0305 0.0305 0.0673 2 7.89 156 0 B yes\n");
}

Test(compare, input_file_is_used_as_workload) {
    run_shell_checked("yes abcdefghijklmnopqrstuvwxyz | head -c 32000 >a.bin");
    const char *out = run_shell_checked("sortlab compare particles --input a.bin --record-size 32 "
                                        "--key u8@12 --device cpu" SHORT_RUN_OPTIONS);
    cr_assert(strstr(out, "1000 particles, 32 bytes each") && strstr(out, "\nstd-sort "), "%s",
              out);
}

Test(compare, invalid_options_are_rejected_with_cause) {
    expect_rejection("sortlab compare", "one workload");
    expect_rejection("sortlab compare apples", "particles");
    expect_rejection("sortlab compare particles --only heap", "no sorter 'heap'");
    expect_rejection("sortlab compare particles --only cub-radix --device cpu", "on the cpu");
    expect_rejection("sortlab compare particles --count 0", "at least 1");
    expect_rejection("sortlab compare particles --count 2e9 --record-size 1e5", "of memory");
    expect_rejection("sortlab compare particles --plot a.gif", ".svg");
    expect_rejection("sortlab compare particles --key u8@0", "--key requires --input");
    expect_rejection("sortlab compare numbers --keys 5", "--keys does not apply to numbers");
    expect_rejection("sortlab compare --from a.json --only tpt3",
                     "--only does not apply to --from");
}

Test(reproduce, writes_output_directory_and_supports_redraw) {
    run_shell_checked("sortlab reproduce r --count 2000 --no-figures" SHORT_RUN_OPTIONS);
    cr_assert(strstr(read_file("r/report.md", NULL), "4.16 | cub-radix"));
    cr_assert_str_eq(
        run_shell_checked("cp r/table.json r/table-O0.json; sortlab reproduce r --redraw "
                          ">/dev/null; cd r; ls *.svg; grep -c 'R at -O0' report.md"),
        "bins.svg\nnumbers.svg\nsizes.svg\ntable.svg\n1\n");
    run_shell_checked(
        "sortlab reproduce r --count 1000 --parts table --no-figures" SHORT_RUN_OPTIONS);
    cr_assert_null(strstr(read_file("r/report.md", NULL), "R at -O0"));
    expect_rejection("sortlab reproduce .  --redraw", "no saved experiment");
}

Test(info, json_reports_thread_count) {
    cr_assert_eq(json_integer_value(json_object_get(
                     run_shell_json("sortlab info --threads 3 --format json"), "threads")),
                 3);
}

Test(info, all_formats_report_limits) {
    cr_expect(
        strstr(run_shell_checked("sortlab info | tr -s ' '"), "\nmost records sorted 2^40\n"));
    cr_expect(
        strstr(run_shell_checked("sortlab info --format csv"), "\nlargest_record_bytes,1048576\n"));
    cr_expect(strstr(run_shell_checked("sortlab info --format json"), "\"most_wires\": 65536"));
}
