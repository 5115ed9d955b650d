/* The values published by Parikh and Galyuzov, and the tables that compare measurements with
 * them. */
#include "cli/render/compare_papers.h"

#include "cli/render/compare_labels.h"
#include "cli/render/table.h"
#include "compare/numbers/numbers.h"
#include "support/arithmetic.h"

/* Parikh (2007): the speed gain over QsortST in percent, for double, float and long. */
static const struct {
    const char *sorter;
    int published_gain_percent[SL_NUMBER_TYPE_COUNT];
} parikh_tables[] = {{"QsortMT", {25, 19, 24}}, {"mQsortMT", {39, 58, 57}}};

static void add_mean_and_deviation(cli_table *table, const json_t *result) {
    cli_table_add_cell(table, "%s",
                       cli_format_three_digits(sl_json_get_number(result, "mean_ms")).text);
    cli_table_add_cell(table, "%s",
                       cli_format_three_digits(sl_json_get_number(result, "deviation_ms")).text);
}

void cli_print_parikh_tables(const json_t *comparison, int format, FILE *stream) {
    for (size_t i = 0; i < SL_LENGTH(parikh_tables); i++) {
        const char *name = parikh_tables[i].sorter;
        cli_table table = {0};
        for (size_t type = 0; type < SL_NUMBER_TYPE_COUNT; type++) {
            json_t *group =
                json_pack("{ss ss}", "device", "cpu", "type", sl_number_type_names[type]);
            const json_t *serial = sl_find_result(comparison, group, "QsortST");
            const json_t *threaded = sl_find_result(comparison, group, name);
            json_decref(group);
            if (!serial || !threaded)
                continue;
            if (!table.column_count) {
                cli_table_add_columns(&table, "type|QsortST mean ms|deviation");
                cli_table_add_column(&table, "%s mean ms", name);
                cli_table_add_columns(&table, "deviation|gain|published gain");
            }
            cli_table_add_cell(&table, "%s", sl_number_type_names[type]);
            add_mean_and_deviation(&table, serial);
            add_mean_and_deviation(&table, threaded);
            cli_table_add_cell(&table, "%.0f%%",
                               100 * (sl_json_get_number(serial, "mean_ms") /
                                          sl_json_get_number(threaded, "mean_ms") -
                                      1));
            cli_table_add_cell(&table, "%d%%", parikh_tables[i].published_gain_percent[type]);
        }
        if (!table.column_count)
            continue;
        fprintf(stream,
                "\nParikh's Table %zu. He ran 1e7 values on the two threads of a Pentium 4.\n\n",
                i + 1);
        cli_table_print(&table, format, stream);
    }
}

/* Galyuzov (2026), Table 1: time relative to section 4.16 on a V100. The CPU rows are for the
 * 64-core Xeon Gold 6242, with the best Nbin. */
static const struct {
    const char *sorter;
    bool is_stable;
    double ratio[2]; /* -O3, -O0 */
} galyuzov_table[] = {
    {"std-sort", false, {40.8, 196}},
    {"std-sort-by-id", true, {85, 267}},
    {"spreadsort", false, {11.3, 37}},
    {"std-sort-par", false, {14.2, 12.6}},
    {"lsd-radix", false, {104.2, 100}},
    {"tpt3", true, {3.3, 3.1}},
    {"tpt3-thrust", true, {1.7, 1.5}},
    {"thrust-sort", false, {3.9, 3.4}},
    {"bins-threads", true, {3.9, 10.1}},
    {"bins-openmp", true, {3.8, 6.7}},
    {"bins-thrust", false, {7.5, 6.7}},
    {"bins-thrust-host", false, {17.1, 122}},
    {"old-tpt3", false, {28.3, 34.8}},
    {"old-tpt3-global", false, {9.2, 8.1}},
    {"old-tpt3-shared", false, {33.8, 28.5}},
    {"old-tpt3-streams", false, {5, 4.4}},
    {"cub-radix", false, {1, 1}},
};

static const json_t *find_result_by_name(const json_t *comparison, const char *name) {
    FOR_EACH_RESULT(result, comparison)
        if (sl_json_has_string(result, "name", name))
            return result;
    return NULL;
}

static double get_published_ratio(const char *sorter, size_t build_index) {
    size_t row = 0;
    while (strcmp(galyuzov_table[row].sorter, sorter) != 0)
        row++;
    return galyuzov_table[row].ratio[build_index];
}

void cli_print_galyuzov_table(const json_t *optimized_comparison,
                              const json_t *unoptimized_comparison, int format, FILE *stream) {
    const json_t *const builds[] = {optimized_comparison, unoptimized_comparison};
    const char *baseline_name =
        sl_is_timed(find_result_by_name(optimized_comparison, "cub-radix")) ? "cub-radix" : "tpt3";
    cli_table table = {0};
    cli_table_add_columns(&table, "section|sorter|device|stable|published stable|ms|R|published R");
    if (unoptimized_comparison)
        cli_table_add_columns(&table, "ms at -O0|R at -O0|published R at -O0");
    for (size_t row = 0; row < SL_LENGTH(galyuzov_table); row++) {
        const char *name = galyuzov_table[row].sorter;
        const json_t *optimized_result = find_result_by_name(optimized_comparison, name);
        if (!optimized_result)
            continue;
        cli_table_add_cell(&table, "%s", sl_json_get_string(optimized_result, "section"));
        cli_table_add_cell(&table, "%s", cli_describe_sorter(optimized_result).text);
        cli_table_add_cell(&table, "%s", sl_json_get_string(optimized_result, "device"));
        cli_table_add_cell(&table, "%s",
                           !sl_is_timed(optimized_result)                 ? ""
                           : sl_json_get_bool(optimized_result, "stable") ? "yes"
                                                                          : "no");
        cli_table_add_cell(&table, "%s", galyuzov_table[row].is_stable ? "yes" : "no");
        for (size_t build_index = 0; build_index < (unoptimized_comparison ? 2U : 1U);
             build_index++) {
            const double mean_ms =
                sl_json_get_number(find_result_by_name(builds[build_index], name), "mean_ms");
            const double baseline_ms = sl_json_get_number(
                find_result_by_name(builds[build_index], baseline_name), "mean_ms");
            cli_table_add_cell(&table, "%s",
                               mean_ms > 0 ? cli_format_three_digits(mean_ms).text : "");
            cli_table_add_cell(&table, "%s",
                               mean_ms > 0 && baseline_ms > 0
                                   ? cli_format_three_digits(mean_ms / baseline_ms).text
                                   : "");
            cli_table_add_cell(
                &table, "%s",
                cli_format_three_digits(get_published_ratio(name, build_index) /
                                        get_published_ratio(baseline_name, build_index))
                    .text);
        }
    }
    fprintf(stream,
            "R is the mean time over that of %s. The published R is for a V100 and a 64-core Xeon "
            "Gold 6242;\n"
            "there 4.3 ran on the GPU, and 4.14 was extrapolated.\n\n",
            baseline_name);
    cli_table_print(&table, format, stream);
}
