/* sortlab tables: recomputes Tables 1 and 2 of Titenko, Taldykin and Burkovsky (2020). */
#include "cli/commands/arguments/network.h"
#include "cli/commands/commands.h"
#include "cli/framework/messages.h"
#include "cli/render/numbers.h"
#include "sortlab/search.h"
#include "support/arithmetic.h"

#include <string.h>

static const char HELP[] =
    "Compute the mean steps of Tables 1 and 2 of Titenko, Taldykin and Burkovsky (2020), and print "
    "them with the published values.\v"
    "Example:\n"
    "  sortlab tables --format markdown";

enum { SIZE_COUNT = 3, MIN_ALPHABET_SIZE = 2, ALPHABET_COUNT = 8, PUBLISHED_ALPHABET_COUNT = 3 };
static const uint32_t wire_counts[SIZE_COUNT] = {4, 8, 16};

typedef const char *const published_means[SIZE_COUNT][PUBLISHED_ALPHABET_COUNT];
static published_means published_ring = {
    {"1.19", "1.53", "1.69"}, {"3.96", "4.59", "4.85"}, {"9.19", "10.37"}};
static published_means published_linear = {
    {"1.63", "2.01", "2.18"}, {"4.59", "5.23", "5.50"}, {"9.77", "11.04"}};
static published_means published_hybrid = {
    {"1.17", "1.44", "1.52"}, {"3.78", "4.23", "4.56"}, {"8.78", "10.04"}};

static const struct scheme_row {
    int table_number;
    const char *label, *network, *jump;
    published_means *published;
} scheme_rows[] = {
    {1, "ring", "ring", NULL, &published_ring},
    {1, "linear", "linear", NULL, &published_linear},
    {2, "ring", "ring", NULL, &published_ring},
    {2, "hybrid", "hybrid", NULL, &published_hybrid},
    {2, "hybrid --jump n/2", "hybrid", "n/2", &published_hybrid},
    {2, "hybrid:2", "hybrid:2", NULL, &published_hybrid},
    {2, "hybrid-alternating", "hybrid-alternating", NULL, &published_hybrid},
};
enum { ROW_COUNT = SL_LENGTH(scheme_rows) };

typedef struct table_results {
    sortlab_steps steps[ROW_COUNT][SIZE_COUNT][ALPHABET_COUNT];
} table_results;

static const char *get_published_value(size_t row, size_t size_index, size_t alphabet_index) {
    return alphabet_index < PUBLISHED_ALPHABET_COUNT
               ? (*scheme_rows[row].published)[size_index][alphabet_index]
               : NULL;
}

static void compute_results(table_results *results) {
    const sortlab_steps_options options = {.device = SORTLAB_STEPS_ON_CPU};
    for (size_t row = 0; row < ROW_COUNT; row++)
        for (size_t size_index = 0; size_index < SIZE_COUNT; size_index++) {
            sortlab_network network =
                cli_load_network(scheme_rows[row].network, wire_counts[size_index],
                                 &(cli_network_settings){.jump = scheme_rows[row].jump});
            sortlab_steps_job jobs[ALPHABET_COUNT];
            for (size_t i = 0; i < ALPHABET_COUNT; i++)
                jobs[i] =
                    (sortlab_steps_job){.network = &network, .letters = MIN_ALPHABET_SIZE + i};
            cli_check_status(sortlab_steps_count(jobs, ALPHABET_COUNT, &options,
                                                 results->steps[row][size_index], &cli_error));
            sortlab_network_free(&network);
        }
}

static void add_published_row(cli_table *table, size_t row, size_t size_index) {
    cli_table_add_cell(table, "%u", wire_counts[size_index]);
    cli_table_add_cell(table, "%s", scheme_rows[row].label);
    cli_table_add_cell(table, "published");
    for (size_t i = 0; i < ALPHABET_COUNT && get_published_value(row, size_index, i); i++)
        cli_table_add_cell(table, "%s", get_published_value(row, size_index, i));
    cli_table_end_row(table);
}

/* Returns the number of published values that equal the rounded exact mean, and adds the number
 * compared to *published_count. */
static int print_table(const table_results *results, int table_number, int format,
                       int *published_count) {
    int match_count = 0;
    cli_table table = {0};
    cli_table_add_columns(&table, "n|scheme|source");
    for (int i = 0; i < ALPHABET_COUNT; i++)
        cli_table_add_column(&table, "w=%d", MIN_ALPHABET_SIZE + i);
    for (size_t size_index = 0; size_index < SIZE_COUNT; size_index++)
        for (size_t row = 0; row < ROW_COUNT; row++) {
            if (scheme_rows[row].table_number != table_number)
                continue;
            if (row == 0 || scheme_rows[row].published != scheme_rows[row - 1].published)
                add_published_row(&table, row, size_index);
            cli_table_add_cell(&table, "%u", wire_counts[size_index]);
            cli_table_add_cell(&table, "%s", scheme_rows[row].label);
            cli_table_add_cell(&table, "exact");
            for (size_t i = 0; i < ALPHABET_COUNT; i++) {
                const cli_short_text exact =
                    cli_format_decimal(results->steps[row][size_index][i].mean_steps, 2);
                const char *published = get_published_value(row, size_index, i);
                cli_table_add_cell(&table, "%s", exact.text);
                *published_count += published != NULL;
                match_count += published && !strcmp(published, exact.text);
            }
        }
    cli_table_print(&table, format, stdout);
    return match_count;
}

static void print_optimal_means(int format) {
    cli_table table = {0};
    cli_table_add_columns(&table, "n|w|published hybrid|least mean|exact");
    for (size_t i = 0; i < PUBLISHED_ALPHABET_COUNT; i++) {
        const sortlab_search_options options = {.wires = wire_counts[0],
                                                .letters = MIN_ALPHABET_SIZE + i,
                                                .layers = SORTLAB_ANY_LAYERS,
                                                .work = INT64_MAX};
        sortlab_search_result optimum;
        cli_check_status(sortlab_search(&options, &optimum, &cli_error));
        cli_table_add_cell(&table, "%u", wire_counts[0]);
        cli_table_add_cell(&table, "%zu", MIN_ALPHABET_SIZE + i);
        cli_table_add_cell(&table, "%s", published_hybrid[0][i]);
        cli_table_add_cell(&table, "%s", cli_format_decimal(optimum.steps.mean_steps, 2).text);
        cli_table_add_fraction_cell(&table, optimum.steps.mean_steps);
        sortlab_search_free(&optimum);
    }
    cli_table_print(&table, format, stdout);
}

static void print_report(const table_results *results, int format) {
    int published_count = 0;
    puts("Table 1. Mean steps of odd-even sorting on a ring and on a line: n values, w letters.\n");
    const int match_count = print_table(results, 1, format, &published_count);
    printf("\n%d of the %d published values agree with the exact ones.\n\n", match_count,
           published_count);
    puts("Table 2. Mean steps of the ring, and of each reading of the paper's hybrid.\n");
    print_table(results, 2, format, &published_count);
    puts("\nhybrid follows the paper's body text and its Fig. 9; --jump n/2 its prose on the "
         "diagonals;\n"
         "hybrid:2 makes one pass of them; hybrid-alternating follows the abstract.\n\n"
         "No reading reproduces the published hybrid column, and its first row cannot be "
         "reproduced.\n"
         "A mean of 16 whole numbers is never 1.17, and a search of every sequence of layers on\n"
         "4 wires finds none with a mean under these:\n");
    print_optimal_means(format);
}

/* Prints one CSV row or JSON object per exact mean. */
static void print_records(const table_results *results, int format) {
    json_t *list = json_array();
    cli_table table = {0};
    if (format == FORMAT_CSV)
        cli_table_add_columns(&table, "table|network|n|w|published|rounded|mean_steps|exact");
    for (size_t i = 0; i < ROW_COUNT * SIZE_COUNT * ALPHABET_COUNT; i++) {
        const size_t row = i / ALPHABET_COUNT / SIZE_COUNT,
                     size_index = i / ALPHABET_COUNT % SIZE_COUNT,
                     alphabet_index = i % ALPHABET_COUNT;
        mpq_srcptr mean = results->steps[row][size_index][alphabet_index].mean_steps;
        const char *published = get_published_value(row, size_index, alphabet_index);
        const int alphabet_size = MIN_ALPHABET_SIZE + (int)alphabet_index;
        if (format == FORMAT_JSON) {
            json_array_append_new(
                list, json_pack("{s:i,s:s,s:i,s:i,s:s?,s:s,s:o}", "table",
                                scheme_rows[row].table_number, "network", scheme_rows[row].label,
                                "n", (int)wire_counts[size_index], "w", alphabet_size, "published",
                                published, "rounded", cli_format_decimal(mean, 2).text,
                                "mean_steps", cli_make_fraction_json(mean)));
            continue;
        }
        cli_table_add_cell(&table, "%d", scheme_rows[row].table_number);
        cli_table_add_cell(&table, "%s", scheme_rows[row].label);
        cli_table_add_cell(&table, "%u", wire_counts[size_index]);
        cli_table_add_cell(&table, "%d", alphabet_size);
        cli_table_add_cell(&table, "%s", published ? published : "");
        cli_table_add_cell(&table, "%s", cli_format_decimal(mean, 2).text);
        cli_table_add_cell(&table, "%s", cli_format_decimal(mean, CSV_PRECISION).text);
        cli_table_add_fraction_cell(&table, mean);
    }
    if (format == FORMAT_JSON)
        cli_print_json(json_incref(list), stdout);
    else
        cli_table_print(&table, format, stdout);
    json_decref(list);
}

int cli_execute_tables(int argc, char **argv) {
    int format = FORMAT_TABLE;
    const cli_option options[] = {cli_make_format_option(&format), {0}};
    if (cli_parse_arguments(argc, argv, NULL, HELP, options).count)
        cli_fail("tables takes no operands");
    static table_results results;
    compute_results(&results);
    if (format == FORMAT_TABLE || format == FORMAT_MARKDOWN)
        print_report(&results, format);
    else
        print_records(&results, format);
    for (size_t i = 0; i < ROW_COUNT * SIZE_COUNT * ALPHABET_COUNT; i++)
        sortlab_steps_free(&results.steps[i / ALPHABET_COUNT / SIZE_COUNT]
                                         [i / ALPHABET_COUNT % SIZE_COUNT][i % ALPHABET_COUNT]);
    return CLI_EXIT_SUCCESS;
}
