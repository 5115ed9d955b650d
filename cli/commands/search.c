/* sortlab search: searches for a schedule, and compares it with the built-in schemes. */
#include "sortlab/search.h"

#include "cli/commands/arguments/network.h"
#include "cli/commands/arguments/size_lists.h"
#include "cli/commands/commands.h"
#include "cli/framework/messages.h"
#include "cli/framework/progress.h"
#include "cli/framework/signals.h"
#include "cli/render/numbers.h"
#include "support/arithmetic.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/units.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Find the schedule that sorts in the fewest steps.\v"
    "LAYERS is paper (K1, K2*, K1+ and K2+), regular (every distance on the line and the ring, and "
    "the hypercube and mirror pairings), any (every set of disjoint pairs), or a schedule or file "
    "whose layers are the candidates. Ctrl-C prints the best schedule so far.\n\n"
    "Examples:\n"
    "  sortlab search -n 16 -w 2 --layers paper --seconds 20\n"
    "  sortlab search -n 8 --layers regular --period 3 --goal worst";

static const char *const layer_set_names[] = {"paper", "regular", "any"};
static const char *const goal_names[] = {"mean", "worst", NULL};
static const char *const baseline_names[] = {
    "linear", "ring", "hybrid", "hybrid:2", "hybrid-alternating", "batcher"};

static bool report_search_progress(void *context, double fraction_done) {
    const sortlab_progress *terminal_progress = context;
    if (terminal_progress->report)
        terminal_progress->report(terminal_progress->context, fraction_done);
    return !cli_get_deferred_signal();
}

typedef struct schedule_results {
    const char *names[SL_LENGTH(baseline_names) + 1];
    sortlab_steps steps[SL_LENGTH(baseline_names) + 1]; /* The schedule found comes first. */
    size_t count;
} schedule_results;

/* Counts the steps of each baseline that is defined for options->wires. Unless options->work is
 * set, they share a time budget of max(options->seconds / 2, 1) seconds. */
static void evaluate_baselines(const sortlab_search_options *options, schedule_results *results) {
    const double deadline =
        sl_get_monotonic_seconds() + (options->work ? INFINITY : fmax(options->seconds / 2, 1));
    for (size_t i = 0; i < SL_LENGTH(baseline_names); i++) {
        const char *name = baseline_names[i];
        sortlab_network network;
        sortlab_status status =
            cli_try_load_network(&network, name, options->wires, &(cli_network_settings){0});
        if (status == SORTLAB_INVALID)
            continue;
        cli_check_status(status);
        const sortlab_steps_job job = {.network = &network, .letters = options->letters};
        const sortlab_steps_options steps_options = {.progress = cli_progress_begin("%s", name)};
        sortlab_steps_plan plan;
        status = sortlab_steps_forecast(&job, &steps_options, &plan, &cli_error);
        if (status == SORTLAB_OK && sl_get_monotonic_seconds() + plan.seconds > deadline)
            status = SL_FAIL(&cli_error, SORTLAB_TOO_LARGE,
                             "counting its steps would take about %s; use 'sortlab steps', or "
                             "increase --seconds",
                             sl_format_seconds(plan.seconds).text);
        if (status == SORTLAB_OK)
            status = sortlab_steps_count(&job, 1, &steps_options, &results->steps[results->count],
                                         &cli_error);
        if (status == SORTLAB_OK)
            results->names[results->count++] = name;
        else
            cli_print_note("baseline %s is skipped: %s", name, cli_error.message);
        sortlab_network_free(&network);
    }
}

static json_t *make_schedule_json(const schedule_results *results, size_t index) {
    return json_pack("{s:s,s:o,s:i}", "network", results->names[index], "mean_steps",
                     cli_make_fraction_json(results->steps[index].mean_steps), "max_steps",
                     (int)results->steps[index].max_steps);
}

static void print_json(const sortlab_search_options *options,
                       const sortlab_search_result *search_result,
                       const schedule_results *results) {
    json_t *result = make_schedule_json(results, 0), *baselines = json_array();
    for (size_t i = 1; i < results->count; i++)
        json_array_append_new(baselines, make_schedule_json(results, i));
    json_object_update_new(result,
                           json_pack("{s:i,s:o,s:b,s:I,s:o}", "n", (int)options->wires, "w",
                                     cli_make_alphabet_size_json(options->letters), "optimal",
                                     search_result->optimal, "work",
                                     (json_int_t)search_result->work, "compared_with", baselines));
    if (options->worst_case)
        json_object_set_new(result, "optimal_max_steps",
                            json_boolean(search_result->has_optimal_max_steps));
    cli_print_json(result, stdout);
}

static void print_table(const sortlab_search_options *options,
                        const sortlab_search_result *search_result, const schedule_results *results,
                        bool is_interrupted, int format) {
    cli_progress_end();
    if (format != FORMAT_CSV)
        printf(
            "%s for %s:\n\n    %s\n\n",
            search_result->optimal ? "An optimal schedule of these layers"
            : search_result->has_optimal_max_steps
                ? "A schedule with the minimal worst case of these layers, and the best mean found,"
            : is_interrupted ? "The best schedule found so far"
                             : "The best schedule found",
            cli_format_input_set(options->wires, options->letters).text, search_result->schedule);
    cli_table table = {0};
    cli_table_add_columns(&table, format == FORMAT_CSV ? "network|mean_steps|exact|max_steps"
                                                       : "network|mean steps|exact|worst");
    for (size_t i = 0; i < results->count; i++) {
        cli_table_add_cell(&table, "%s",
                           i || format == FORMAT_CSV ? results->names[i] : "this schedule");
        cli_table_add_cell(&table, "%s",
                           cli_format_decimal(results->steps[i].mean_steps, format == FORMAT_CSV
                                                                                ? CSV_PRECISION
                                                                                : TABLE_PRECISION)
                               .text);
        cli_table_add_fraction_cell(&table, results->steps[i].mean_steps);
        cli_table_add_cell(&table, "%zu", results->steps[i].max_steps);
    }
    cli_table_print(&table, format, stdout);
}

/* If --layers is a schedule or a file, it is loaded into `custom_layers`, to which the result
 * points. */
static sortlab_search_options parse_search_options(int argc, char **argv,
                                                   sortlab_network *custom_layers, int *format) {
    sortlab_search_options search_options = {0};
    uint64_t wire_count = 0, period = 0, prefix = 0, max_distance = 0;
    const char *alphabet_size_text = "2", *layers = "paper";
    int goal = 0;
    cli_network_settings settings = {0};
    const cli_option options[] = {
        cli_make_wire_count_option(&wire_count),
        {"letters", "W", "The alphabet size (default 2), or permutations", 'w',
         .text = &alphabet_size_text},
        {"layers", "LAYERS", "paper (default), regular, any, or a schedule or file",
         .text = &layers},
        {"goal", "GOAL", "The step count to minimize: mean (default) or worst", .choice = &goal,
         .choices = goal_names},
        {"longest", "D", "Exclude comparators whose wire distance exceeds D",
         .count = &max_distance, .min_count = 1, .max_count = SORTLAB_MOST_WIRES},
        {"period", "P", "Find P layers that repeat", .count = &period, .min_count = 1,
         .max_count = SORTLAB_MOST_SEARCH_PERIOD},
        {"prefix", "L", "Allow up to L layers before the period", .count = &prefix,
         .max_count = SORTLAB_MOST_SEARCH_PERIOD},
        {"seconds", "S", "Time limit of the search (default 10)",
         .positive_number = &search_options.seconds},
        {"work", "N", "A deterministic limit of N work units instead; a core does 1e8 per second",
         .count = &search_options.work, .min_count = 1, .max_count = INT64_MAX},
        cli_make_jump_option(&settings),
        cli_make_seed_option(&search_options.seed),
        cli_make_format_option(format),
        {0}};
    if (cli_parse_arguments(argc, argv, NULL, HELP, options).count)
        cli_fail("search takes no operands; specify custom layers with --layers");
    if (search_options.work && search_options.seconds > 0)
        cli_fail("give --seconds or --work, not both");
    if (search_options.seconds == 0)
        search_options.seconds = SORTLAB_DEFAULT_SEARCH_SECONDS;
    const cli_number_list alphabet_sizes = cli_parse_alphabet_sizes(alphabet_size_text);
    search_options.letters = alphabet_sizes.values[0];
    free(alphabet_sizes.values);
    if (alphabet_sizes.count > 1)
        cli_fail("search takes one alphabet size, but -w is %s", alphabet_size_text);
    if (settings.jump && !strcmp(layers, "paper"))
        layers = "K1,K2*,K1+,K2+";
    while (search_options.layers < SL_LENGTH(layer_set_names) &&
           strcmp(layers, layer_set_names[search_options.layers]) != 0)
        search_options.layers++;
    if (search_options.layers == SL_LENGTH(layer_set_names)) {
        *custom_layers = cli_load_network(layers, wire_count, &settings);
        wire_count = custom_layers->wires;
        search_options.own_layers = custom_layers;
        search_options.layers = SORTLAB_PAPER_LAYERS;
    } else if (settings.jump) {
        cli_print_note(
            "--jump has no effect because --layers %s has every distance; --longest limits "
            "them",
            layers);
    }
    if (!wire_count)
        cli_fail("search needs the number of wires, such as -n 16");
    search_options.wires = (uint32_t)wire_count;
    search_options.worst_case = goal != 0;
    search_options.longest = (uint32_t)max_distance;
    search_options.period = (uint32_t)period;
    search_options.prefix = (uint32_t)prefix;
    return search_options;
}

int cli_execute_search(int argc, char **argv) {
    int format = FORMAT_TABLE;
    sortlab_network custom_layers = {0};
    sortlab_search_options options = parse_search_options(argc, argv, &custom_layers, &format);
    sortlab_progress terminal_progress = cli_progress_begin("Searching");
    options.progress = (sortlab_progress){report_search_progress, &terminal_progress};
    sortlab_search_result search_result;
    cli_defer_signals();
    cli_install_interrupt_handler();
    cli_check_status(sortlab_search(&options, &search_result, &cli_error));
    const int deferred_signal = cli_stop_deferring_signals();

    schedule_results results = {{search_result.schedule}, {search_result.steps}, 1};
    if (!deferred_signal)
        evaluate_baselines(&options, &results);
    if (format == FORMAT_JSON)
        print_json(&options, &search_result, &results);
    else
        print_table(&options, &search_result, &results, deferred_signal != 0, format);
    for (size_t i = 1; i < results.count; i++)
        sortlab_steps_free(&results.steps[i]);
    sortlab_search_free(&search_result);
    sortlab_network_free(&custom_layers);
    if (deferred_signal && deferred_signal != SIGINT && !cli_flush_stdout())
        raise(deferred_signal);
    return CLI_EXIT_SUCCESS;
}
