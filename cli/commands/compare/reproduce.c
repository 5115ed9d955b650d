/* sortlab reproduce: runs the experiments of Galyuzov's and Parikh's papers. Each experiment is
 * saved as JSON in the output directory, and the report is rendered from all JSON files found
 * there. */
#include "cli/commands/commands.h"
#include "cli/commands/compare/json_file.h"
#include "cli/commands/compare/run_cases.h"
#include "cli/framework/messages.h"
#include "cli/framework/options.h"
#include "cli/framework/output.h"
#include "cli/render/compare_csv.h"
#include "cli/render/compare_figures.h"
#include "cli/render/compare_papers.h"
#include "cli/render/compare_tables.h"
#include "cli/render/properties.h"
#include "cli/render/table.h"
#include "compare/harness/comparison.h"
#include "compare/report/cases.h"
#include "compare/report/machine.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char HELP[] = "Repeat the experiments of Galyuzov (2026) and Parikh (2007), and write "
                           "a Markdown report, CSV, JSON and figures.\v"
                           "It takes about ten minutes on two cores. A build without optimisation "
                           "measures only the -O0 column of Table 1; "
                           "scripts/reproduce runs both builds.\n\n"
                           "Example:\n"
                           "  sortlab reproduce results --count 1e5 --parts table,sizes";

enum {
    EXPERIMENT_TABLE,
    EXPERIMENT_TABLE_O0,
    EXPERIMENT_BINS,
    EXPERIMENT_SIZES,
    EXPERIMENT_NUMBERS,
    EXPERIMENT_COUNT
};

static const struct experiment {
    const char *name, *heading, *workload, *sorter_filter, *bin_counts;
    uint64_t count;
    unsigned divisors[8]; /* One case per nonzero divisor, with count / divisor records. */
} experiments[EXPERIMENT_COUNT] = {
    {"table", "Every sorter", "particles", NULL, NULL, 20000000, {1}},
    {"table-O0", NULL, "particles", "paper", NULL, 20000000, {1}},
    {"bins",
     "Galyuzov's Figs. 1 and 2: time against Nbin",
     "particles",
     "4.5,4.6,4.8,4.9,4.10,tpt3-padded",
     "1,4,16,64,256,2048,8192,65536",
     20000000,
     {1}},
    {"sizes",
     "Galyuzov's Figs. 3 and 4: time a record against N",
     "particles",
     "copy,sortlab,4.5,4.6,4.9,4.10,4.16",
     NULL,
     20000000,
     {200, 64, 20, 8, 3, 1}},
    {"numbers",
     "Parikh's Tables 1 and 2 and Figs. 1 to 3",
     "numbers",
     NULL,
     NULL,
     10000000,
     {100, 30, 10, 1}},
};

static char *format_experiment_path(const char *output_directory,
                                    const struct experiment *experiment, const char *extension) {
    return cli_format_string("%s/%s.%s", output_directory, experiment->name, extension);
}

static void run_experiment(const struct experiment *experiment, cli_compare_options options,
                           uint64_t count, const char *output_directory) {
    char counts[256] = "";
    for (const unsigned *divisor = experiment->divisors; *divisor; divisor++)
        snprintf(counts + strlen(counts), sizeof counts - strlen(counts), "%" PRIu64 ",",
                 sl_max((count ? count : experiment->count) / *divisor, 1));
    options.workload = experiment->workload;
    options.sorter_filter = experiment->sorter_filter;
    options.bin_counts = experiment->bin_counts;
    options.counts = counts;
    char *path = format_experiment_path(output_directory, experiment, "json");
    cli_output_check(path, NULL);
    cli_print_note("measuring %s", path);
    json_t *comparisons = cli_run_comparisons(&options);
    cli_save_comparisons(comparisons, cli_output_open(path));
    cli_output_commit();
    json_decref(comparisons);
    free(path);
}

static void write_report(const char *output_directory, json_t *const *saved_results) {
    char *path = cli_format_string("%s/report.md", output_directory);
    FILE *report = cli_output_open(path);
    fputs("# The sorting papers, reproduced\n\nWritten by `sortlab reproduce`. Each section's raw "
          "times are beside this file, as JSON and CSV.\n",
          report);
    if (saved_results[EXPERIMENT_TABLE]) {
        const json_t *table = json_array_get(saved_results[EXPERIMENT_TABLE], 0),
                     *unoptimized_comparison =
                         json_array_get(saved_results[EXPERIMENT_TABLE_O0], 0);
        /* Omit the -O0 columns if their file is missing or was measured with another --count. */
        if (sl_find_differing_fields(table, unoptimized_comparison))
            unoptimized_comparison = NULL;
        fputs("\n## Galyuzov's Table 1\n\n", report);
        cli_print_galyuzov_table(table, unoptimized_comparison, FORMAT_MARKDOWN, report);
        fputs("\n## The machine, as in his Table 2\n\n", report);
        cli_print_properties(json_object_get(table, "machine"), FORMAT_MARKDOWN, report);
    }
    for (size_t i = 0; i < EXPERIMENT_COUNT; i++) {
        const struct experiment *experiment = &experiments[i];
        if (!saved_results[i] || !experiment->heading)
            continue;
        fprintf(report, "\n## %s\n\n![%s](%s.svg)\n\n", experiment->heading, experiment->heading,
                experiment->name);
        json_t *largest_case = json_pack(
            "[O]", json_array_get(saved_results[i], json_array_size(saved_results[i]) - 1));
        cli_print_comparisons(i == EXPERIMENT_NUMBERS ? largest_case : saved_results[i],
                              FORMAT_MARKDOWN, report);
        json_decref(largest_case);
    }
    cli_output_commit();
    puts(path);
    free(path);
}

/* Figures are written last, so that the other files are complete even if gnuplot is missing. */
static int write_output_files(const char *output_directory, bool should_plot) {
    json_t *saved_results[EXPERIMENT_COUNT] = {0};
    bool has_results = false, has_verification_error = false;
    for (size_t i = 0; i < EXPERIMENT_COUNT; i++) {
        char *json_path = format_experiment_path(output_directory, &experiments[i], "json"),
             *csv_path = format_experiment_path(output_directory, &experiments[i], "csv");
        if (access(json_path, F_OK) == 0) {
            saved_results[i] = cli_load_comparisons(json_path);
            has_results = true;
            has_verification_error |= cli_report_verification_errors(saved_results[i]);
            cli_print_comparisons_csv(saved_results[i], cli_output_open(csv_path));
            cli_output_commit();
        }
        free(json_path);
        free(csv_path);
    }
    if (!has_results)
        cli_fail("%s contains no saved experiment, such as table.json", output_directory);
    write_report(output_directory, saved_results);
    for (size_t i = 0; i < EXPERIMENT_COUNT; i++) {
        char *svg_path = format_experiment_path(output_directory, &experiments[i], "svg");
        if (should_plot && saved_results[i] && experiments[i].heading)
            cli_plot_comparisons(saved_results[i], svg_path);
        free(svg_path);
        json_decref(saved_results[i]);
    }
    return has_verification_error ? cli_set_negative_result() : CLI_EXIT_SUCCESS;
}

int cli_execute_reproduce(int argc, char **argv) {
    static const char *const part_names[] = {"table", "bins", "sizes", "numbers", NULL};
    static const int part_experiments[] = {EXPERIMENT_TABLE, EXPERIMENT_BINS, EXPERIMENT_SIZES,
                                           EXPERIMENT_NUMBERS};
    cli_compare_options compare_options = {
        .device = DEVICE_ANY, .seed = 1, .time_limit_seconds = 60};
    const char *parts = "table,bins,sizes,numbers";
    uint64_t count = 0;
    bool redraw = false, no_figures = false;
    const cli_option options[] = {
        {"parts", "LIST", "Of table, bins, sizes and numbers (default: all)", .text = &parts},
        {"count", "N", "The largest input (default: the papers' 2e7 particles and 1e7 numbers)",
         .count = &count, .min_count = 1, .max_count = SL_MAX_COMPARED_RECORDS},
        {"runs", "N", "Timed runs of each sorter (default: as in compare)",
         .count = &compare_options.run_count, .min_count = 1, .max_count = SL_MAX_RUNS},
        {"seconds", "S", "Skip a sorter whose runs would take longer (default 60)",
         .positive_number = &compare_options.time_limit_seconds},
        {"no-figures", NULL, "Leave the figures for --redraw, on a machine with gnuplot",
         .flag = &no_figures},
        {"redraw", NULL, "Measure nothing: make the report and figures from the folder's JSON",
         .flag = &redraw},
        cli_make_device_option(&compare_options.device),
        cli_make_seed_option(&compare_options.seed),
        {0}};
    const cli_string_list operands = cli_parse_arguments(argc, argv, "DIRECTORY", HELP, options);
    if (operands.count != 1)
        cli_fail("reproduce needs one output directory, as in: sortlab reproduce results");
    const char *output_directory = operands.items[0];
    if (redraw)
        cli_allow_only_options("redraw,no-figures,threads", "--redraw, which measures nothing");

    bool selected[EXPERIMENT_COUNT] = {0};
    const cli_string_list tokens = cli_split_list(parts, "--parts");
    for (size_t i = 0; i < tokens.count; i++)
        selected[part_experiments[cli_parse_choice(tokens.items[i], "--parts", part_names)]] = true;
    free(tokens.items);
    json_t *machine = sl_describe_machine(false);
    const bool is_optimized = sl_json_get_bool(machine, "optimised");
    json_decref(machine);
    selected[EXPERIMENT_TABLE_O0] = selected[EXPERIMENT_TABLE];

    if (!redraw && mkdir(output_directory, 0777) != 0 && errno != EEXIST)
        cli_fail("cannot create the output directory %s: %s", output_directory, strerror(errno));
    for (size_t i = 0; !redraw && i < EXPERIMENT_COUNT; i++)
        if (selected[i] && is_optimized == (i != EXPERIMENT_TABLE_O0))
            run_experiment(&experiments[i], compare_options, count, output_directory);
    return write_output_files(output_directory, !no_figures);
}
