/* sortlab inversions: the exact distribution of inversion counts over all inputs. */
#include "sortlab/inversions.h"

#include "cli/commands/arguments/size_lists.h"
#include "cli/commands/commands.h"
#include "cli/framework/messages.h"
#include "cli/framework/progress.h"
#include "cli/render/numbers.h"
#include "cli/render/plot.h"

#include <stdlib.h>

static const char HELP[] =
    "Count exactly how many inputs have each number of inversions.\v"
    "For the inversions after each step of a network, see 'sortlab steps --inversions'.\n\n"
    "Example:\n"
    "  sortlab inversions -n 100 -w 2,9,permutations --plot inversions.svg";

/* Longer histograms are subsampled for the plot. */
enum { MAX_PLOT_POINTS = 400 };

typedef struct inversion_distribution {
    uint32_t wire_count;
    uint64_t alphabet_size;
    cli_short_text name;
    sortlab_inversions counts;
} inversion_distribution;

static void print_json(const inversion_distribution *distributions, size_t count) {
    json_t *list = json_array();
    for (const inversion_distribution *distribution = distributions;
         distribution < distributions + count; distribution++) {
        json_t *histogram = json_array();
        for (size_t i = 0; i <= distribution->counts.max_inversions; i++)
            json_array_append_new(histogram,
                                  cli_make_integer_json(distribution->counts.histogram[i]));
        json_array_append_new(
            list, json_pack("{s:i,s:o,s:o,s:o,s:o,s:o,s:I}", "n", (int)distribution->wire_count,
                            "w", cli_make_alphabet_size_json(distribution->alphabet_size), "inputs",
                            cli_make_integer_json(distribution->counts.inputs), "histogram",
                            histogram, "mean", cli_make_fraction_json(distribution->counts.mean),
                            "variance", cli_make_fraction_json(distribution->counts.variance),
                            "max_inversions", (json_int_t)distribution->counts.max_inversions));
    }
    cli_print_json(list, stdout);
}

static void add_input_cells(cli_table *table, const inversion_distribution *distribution) {
    cli_table_add_cell(table, "%u", distribution->wire_count);
    cli_table_add_cell(table, "%s", cli_format_alphabet_size(distribution->alphabet_size).text);
}

static void print_tables(const inversion_distribution *distributions, size_t count, int format) {
    cli_table table = {0};
    if (format != FORMAT_CSV) {
        cli_table_add_columns(&table, "n|w|mean inversions|variance|most");
        for (const inversion_distribution *distribution = distributions;
             distribution < distributions + count; distribution++) {
            add_input_cells(&table, distribution);
            cli_table_add_cell(&table, "%s",
                               cli_format_decimal(distribution->counts.mean, TABLE_PRECISION).text);
            cli_table_add_cell(
                &table, "%s",
                cli_format_decimal(distribution->counts.variance, TABLE_PRECISION).text);
            cli_table_add_cell(&table, "%zu", distribution->counts.max_inversions);
        }
        cli_table_print(&table, format, stdout);
        putchar('\n');
    }
    cli_table_add_columns(&table, "n|w|inversions|inputs");
    for (const inversion_distribution *distribution = distributions;
         distribution < distributions + count; distribution++)
        for (size_t i = 0; i <= distribution->counts.max_inversions; i++) {
            add_input_cells(&table, distribution);
            cli_table_add_cell(&table, "%zu", i);
            cli_table_add_integer_cell(&table, distribution->counts.histogram[i]);
        }
    cli_table_print(&table, format, stdout);
}

static void plot_distributions(const inversion_distribution *distributions, size_t count,
                               const char *path) {
    sl_series *series = cli_plot_allocate_array(count, sizeof *series);
    for (size_t i = 0; i < count; i++) {
        const sortlab_inversions *counts = &distributions[i].counts;
        sl_point *points = cli_plot_allocate_array(MAX_PLOT_POINTS, sizeof *points);
        series[i] = (sl_series){distributions[i].name.text, SL_LINE_WITH_POINTS, points, 0};
        for (size_t x = 0; x <= counts->max_inversions;
             x += counts->max_inversions / MAX_PLOT_POINTS + 1)
            points[series[i].point_count++] = (sl_point){
                .x = (double)x, .y = 100 * cli_compute_ratio(counts->histogram[x], counts->inputs)};
    }
    const sl_panel panel = {.x_label = "inversions",
                            .y_label = "% of the inputs",
                            .series = series,
                            .series_count = count};
    cli_plot_write_figure(&(sl_figure){.panels = &panel, .panel_count = 1}, path);
}

int cli_execute_inversions(int argc, char **argv) {
    const char *wire_count_list = NULL, *alphabet_size_list = "2", *plot_path = NULL;
    int format = FORMAT_TABLE;
    const cli_option options[] = {cli_make_wire_count_list_option(&wire_count_list),
                                  cli_make_alphabet_size_list_option(&alphabet_size_list),
                                  cli_make_format_option(&format),
                                  cli_make_plot_option(&plot_path),
                                  {0}};
    if (cli_parse_arguments(argc, argv, NULL, HELP, options).count)
        cli_fail("inversions takes no network; for one, use: sortlab steps NETWORK --inversions");
    if (!wire_count_list)
        cli_fail("inversions needs the number of wires, such as -n 16");
    const cli_number_list wire_counts = cli_parse_wire_counts(wire_count_list),
                          alphabet_sizes = cli_parse_alphabet_sizes(alphabet_size_list);
    cli_plot_check_path(plot_path);
    const size_t count = wire_counts.count * alphabet_sizes.count;
    inversion_distribution *distributions =
        cli_check_allocation(calloc(count, sizeof *distributions));
    for (size_t i = 0; i < count; i++) {
        inversion_distribution *distribution = &distributions[i];
        distribution->wire_count = (uint32_t)wire_counts.values[i / alphabet_sizes.count];
        distribution->alphabet_size = alphabet_sizes.values[i % alphabet_sizes.count];
        distribution->name =
            cli_format_input_set(distribution->wire_count, distribution->alphabet_size);
        if (sortlab_inversions_count(distribution->wire_count, distribution->alphabet_size,
                                     cli_progress_begin("%s", distribution->name.text),
                                     &distribution->counts, &cli_error) != SORTLAB_OK)
            cli_fail("%s: %s", distribution->name.text, cli_error.message);
    }
    if (format == FORMAT_JSON)
        print_json(distributions, count);
    else
        print_tables(distributions, count, format);
    if (plot_path)
        plot_distributions(distributions, count, plot_path);
    for (size_t i = 0; i < count; i++)
        sortlab_inversions_free(&distributions[i].counts);
    free(distributions);
    free(wire_counts.values);
    free(alphabet_sizes.values);
    return CLI_EXIT_SUCCESS;
}
