/* sortlab steps: builds one job per network, wire count and alphabet size, and runs the batch. */
#include "cli/commands/steps/steps.h"

#include "cli/commands/arguments/network.h"
#include "cli/commands/arguments/size_lists.h"
#include "cli/commands/commands.h"
#include "cli/commands/steps/json.h"
#include "cli/commands/steps/plot.h"
#include "cli/commands/steps/tables.h"
#include "cli/framework/messages.h"
#include "cli/framework/paths.h"
#include "cli/framework/progress.h"
#include "cli/render/numbers.h"
#include "cli/render/plot.h"
#include "io/file_types.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "Count exactly how many steps each network takes, over all its inputs.\v"
    "The engines give the same numbers. scalar runs one input at a time, exhaustive runs them "
    "bit-sliced, and chains works from the 0-1 inputs alone. By default the fastest one that fits "
    "in memory runs, on a GPU if there is one and the job is long.\n\n"
    "Examples:\n"
    "  sortlab steps ring hybrid -n 8,16 -w 2,9,permutations\n"
    "  sortlab steps ring -n 256 --samples 1e4 --plot steps.svg";

typedef struct steps_request {
    const char *wire_count_list, *alphabet_size_list, *plot_path;
    int format;
    bool dry_run;
    cli_network_settings settings;
    sortlab_steps_job job_template; /* The fields common to all jobs. */
    sortlab_steps_options options;
    cli_string_list networks;
} steps_request;

static steps_request parse_request(int argc, char **argv) {
    steps_request request = {.alphabet_size_list = "2"};
    const char *engine_names[8] = {0};
    for (int i = 0; sortlab_engine_name((sortlab_engine)i); i++)
        engine_names[i] = sortlab_engine_name((sortlab_engine)i);
    int engine = SORTLAB_FASTEST_ENGINE, device = DEVICE_ANY;
    const cli_option options[] = {
        cli_make_wire_count_list_option(&request.wire_count_list),
        cli_make_alphabet_size_list_option(&request.alphabet_size_list),
        {"inversions", NULL, "Also count exchanges, and the remaining inversions after each step",
         .flag = &request.job_template.inversions},
        {"engine", "ENGINE", "fastest (default), scalar, exhaustive or chains", .choice = &engine,
         .choices = engine_names},
        {"samples", "M", "Estimate from M random inputs, for up to 4096 wires",
         .count = &request.job_template.samples, .min_count = 2},
        {"checkpoint", "FILE", "Save progress to FILE, and resume from it",
         .text = &request.options.checkpoint},
        {"dry-run", NULL, "Only print each job's engine, time and memory",
         .flag = &request.dry_run},
        cli_make_descending_option(&request.settings.descending),
        cli_make_jump_option(&request.settings),
        cli_make_repeat_option(&request.settings),
        cli_make_device_option(&device),
        cli_make_seed_option(&request.job_template.seed),
        cli_make_format_option(&request.format),
        cli_make_plot_option(&request.plot_path),
        {0}};
    request.networks =
        cli_parse_arguments(argc, argv, "NETWORK...", cli_append_network_help(HELP), options);
    if (request.networks.count == 0)
        cli_fail("steps needs a network, as in: sortlab steps ring -n 16");
    if (request.dry_run)
        cli_reject_options("plot", "--dry-run, which counts nothing");
    request.options.engine = (sortlab_engine)engine;
    request.options.device = device == DEVICE_ANY   ? SORTLAB_STEPS_ON_EITHER
                             : device == DEVICE_CPU ? SORTLAB_STEPS_ON_CPU
                                                    : SORTLAB_STEPS_ON_GPU;
    return request;
}

/* Adds and plans one job per alphabet size, so that an infeasible job is rejected, by name, before
 * any counting starts. */
static void add_jobs(cli_steps_batch *batch, const steps_request *request, const char *name,
                     const sortlab_network *network, uint32_t jump,
                     cli_number_list alphabet_sizes) {
    for (size_t i = 0; i < alphabet_sizes.count; i++, batch->job_count++) {
        sortlab_steps_job *job = &batch->jobs[batch->job_count];
        *job = request->job_template;
        job->network = network;
        job->letters = alphabet_sizes.values[i];
        batch->network_names[batch->job_count] = name;
        batch->jumps[batch->job_count] = jump;
        batch->labels[batch->job_count] =
            cli_format_string(batch->shows_jumps && jump ? "%s, jump %u" : "%s", name, jump);
        if (sortlab_steps_forecast(job, &request->options, &batch->results[batch->job_count].plan,
                                   &cli_error) != SORTLAB_OK)
            cli_fail("%s, %s: %s%s", name, cli_format_input_set(network->wires, job->letters).text,
                     cli_error.message,
                     strstr(cli_error.message, "estimate from samples") ? " (--samples 10000)"
                                                                        : "");
    }
}

static void check_outputs(const steps_request *request) {
    const char *checkpoint = request->options.checkpoint;
    cli_plot_check_path(request->plot_path);
    if (checkpoint)
        cli_declare_output(checkpoint, NULL);
    if (checkpoint && access(checkpoint, F_OK) != 0)
        cli_check_status(sl_check_extension(checkpoint, "json", &cli_error));
}

/* Every rank gets the same status, so all of them return and only rank 0 reports a failure. */
static int count_and_print_steps(const cli_steps_batch *batch, steps_request *request) {
    const bool is_root = request->options.team.rank == 0;
    if (is_root)
        check_outputs(request);
    request->options.progress = cli_progress_begin("Counting");
    if (sortlab_steps_count(batch->jobs, batch->job_count, &request->options, batch->results,
                            &cli_error) != SORTLAB_OK) {
        if (is_root)
            cli_print_note("%s", cli_error.message);
        return CLI_EXIT_ERROR;
    }
    if (is_root && request->format == FORMAT_JSON)
        cli_steps_print_json(batch, false);
    else if (is_root)
        cli_steps_print_tables(batch, request->format);
    if (is_root && request->plot_path)
        cli_steps_write_plot(batch, request->plot_path);
    for (size_t i = 0; i < batch->job_count; i++)
        sortlab_steps_free(&batch->results[i]);
    return CLI_EXIT_SUCCESS;
}

static void check_file_wire_count(const char *name, uint32_t wire_count,
                                  const steps_request *request, cli_number_list wire_counts) {
    bool is_listed = wire_counts.count == 0;
    for (size_t i = 0; i < wire_counts.count; i++)
        is_listed |= wire_counts.values[i] == wire_count;
    if (!is_listed)
        cli_fail("%s has %u wires, but -n is %s", name, wire_count, request->wire_count_list);
}

int cli_execute_steps_on_rank(int argc, char **argv, sortlab_team communicator) {
    steps_request request = parse_request(argc, argv);
    request.options.team = communicator;
    const cli_number_list wire_counts = request.wire_count_list
                                            ? cli_parse_wire_counts(request.wire_count_list)
                                            : (cli_number_list){0};
    const cli_number_list alphabet_sizes = cli_parse_alphabet_sizes(request.alphabet_size_list);
    const size_t max_network_count = request.networks.count * (wire_counts.count + 1);
    const size_t max_job_count = max_network_count * alphabet_sizes.count;
    sortlab_network *networks = cli_check_allocation(calloc(max_network_count, sizeof *networks)),
                    *next_network = networks;
    cli_steps_batch batch = {
        .network_names = cli_check_allocation(calloc(max_job_count, sizeof *batch.network_names)),
        .labels = cli_check_allocation(calloc(max_job_count, sizeof *batch.labels)),
        .jobs = cli_check_allocation(calloc(max_job_count, sizeof *batch.jobs)),
        .results = cli_check_allocation(calloc(max_job_count, sizeof *batch.results)),
        .jumps = cli_check_allocation(calloc(max_job_count, sizeof *batch.jumps)),
        .shows_jumps = request.settings.jump};
    for (size_t i = 0; i < request.networks.count; i++) {
        const char *name = request.networks.items[i];
        if (communicator.size > 1 && name[0] == '-' && !name[1])
            cli_fail("NETWORK is -, but only one rank receives standard input; use a file that "
                     "every rank can read");
        sortlab_load_info load_info = {0};
        for (size_t size_index = 0; size_index == 0 || (size_index < wire_counts.count &&
                                                        !load_info.has_intrinsic_wire_count);
             size_index++, next_network++) {
            cli_check_status(cli_build_network(
                next_network, name, wire_counts.count ? wire_counts.values[size_index] : 0,
                &request.settings, &load_info));
            check_file_wire_count(name, next_network->wires, &request, wire_counts);
            add_jobs(&batch, &request, name, next_network, load_info.jump, alphabet_sizes);
        }
    }
    if (communicator.rank == 0)
        cli_warn_unused_network_options();
    if (communicator.rank == 0 && !request.job_template.samples)
        cli_warn_unused_option("seed", "without --samples every input is counted");
    int status = CLI_EXIT_SUCCESS;
    if (request.dry_run && request.format == FORMAT_JSON)
        cli_steps_print_json(&batch, true);
    else if (request.dry_run)
        cli_steps_print_plans(&batch, request.format);
    else
        status = count_and_print_steps(&batch, &request);
    while (next_network > networks)
        sortlab_network_free(--next_network);
    free(networks);
    while (batch.job_count)
        free(batch.labels[--batch.job_count]);
    free(batch.labels);
    free(batch.jumps);
    free(batch.network_names);
    free(batch.jobs);
    free(batch.results);
    free(wire_counts.values);
    free(alphabet_sizes.values);
    return status;
}

int cli_execute_steps(int argc, char **argv) {
    return cli_execute_steps_on_rank(argc, argv, (sortlab_team){0});
}
