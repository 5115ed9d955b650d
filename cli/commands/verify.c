/* sortlab verify: proves or refutes that networks sort or select, one OpenMP iteration each. */
#include "sortlab/verify.h"

#include "cli/commands/arguments/network.h"
#include "cli/commands/commands.h"
#include "cli/framework/messages.h"
#include "cli/framework/progress.h"
#include "cli/render/table.h"
#include "support/clock.h"
#include "support/error.h"

#include <stdlib.h>

static const char HELP[] = "Prove that each network sorts, or print a 0-1 counterexample.\v"
                           "Exit status: 0 proved, 1 refuted, 2 undecided or invalid input.\n\n"
                           "Examples:\n"
                           "  sortlab verify batcher pratt -n 64\n"
                           "  echo 0:1,1:2,0:1 | sortlab verify - --median";

static const char *const method_names[] = {"any",    "adjacent", "samples", "sets",
                                           "orders", "sat",      NULL};

typedef struct verify_request {
    sortlab_verify_options options;
    bool should_find_redundant;
} verify_request;

typedef struct verify_job {
    const char *name;
    sortlab_network network; /* prove_network unrolls a repeating scheme. */
    sortlab_status status;
    sortlab_error error;
    sortlab_proof proof;
    sortlab_verdict sort_verdict;
    uint8_t *counterexample;
    sortlab_verdict *redundancy_verdicts;
    double seconds;
} verify_job;

static sortlab_status prove_network(verify_job *job, const verify_request *request) {
    sortlab_verify_options sort_options = request->options;
    sort_options.goal = SORTLAB_SORTS;
    if (job->network.repeat_depth) {
        sortlab_network scheme = job->network;
        const sortlab_status status = sortlab_unroll(&job->network, &scheme, sort_options,
                                                     &job->proof, job->counterexample, &job->error);
        sortlab_network_free(&scheme);
        SL_TRY(status);
        if (request->options.goal != SORTLAB_SORTS && job->proof.verdict == SORTLAB_REFUTED)
            return SL_FAIL(&job->error, SORTLAB_INVALID,
                           "the scheme never sorts some inputs, so it has no last layer at which "
                           "to check --median or --top; truncate it with take(D,...)");
    } else {
        SL_TRY(sortlab_verify(&job->network, sort_options, &job->proof, job->counterexample,
                              &job->error));
    }
    job->sort_verdict = job->proof.verdict;
    if (request->options.goal != SORTLAB_SORTS)
        SL_TRY(sortlab_verify(&job->network, request->options, &job->proof, job->counterexample,
                              &job->error));
    if (!request->should_find_redundant)
        return SORTLAB_OK;
    job->redundancy_verdicts =
        cli_check_allocation(calloc(job->network.size + 1, sizeof *job->redundancy_verdicts));
    return sortlab_find_idle(&job->network, request->options.seconds, job->redundancy_verdicts,
                             &job->error);
}

static void prove_networks(verify_job *jobs, size_t job_count, const verify_request *request) {
    cli_progress_begin_timer("Verifying", job_count);
#pragma omp parallel for schedule(dynamic) if (job_count > 1)
    for (size_t i = 0; i < job_count; i++) {
        const double start_time = sl_get_monotonic_seconds();
        jobs[i].status = prove_network(&jobs[i], request);
        jobs[i].seconds = sl_get_monotonic_seconds() - start_time;
        cli_progress_finish_job();
    }
    cli_progress_end();
}

static const char *get_verdict_text(const verify_job *job, const verify_request *request) {
    static const char *const texts[][3] = {{"undecided", "sorts", "does not sort"},
                                           {"undecided", "selects", "does not select"}};
    return texts[request->options.goal != SORTLAB_SORTS][job->proof.verdict];
}

static json_t *make_verdict_json(sortlab_verdict verdict) {
    return verdict == SORTLAB_UNDECIDED ? json_null() : json_boolean(verdict == SORTLAB_PROVED);
}

/* Lists the comparators whose redundancy (never exchanging) has the given verdict. */
static json_t *make_redundant_json(const verify_job *job, sortlab_verdict verdict) {
    json_t *list = json_array();
    for (size_t step = 0, index = 0; step < job->network.depth; step++)
        for (size_t i = 0; i < job->network.layers[step].size; i++) {
            const sortlab_comparator comparator = job->network.layers[step].comparators[i];
            if (job->redundancy_verdicts[index++] == verdict)
                json_array_append_new(list, json_pack("{sI s[ii]}", "layer", (json_int_t)step + 1,
                                                      "pair", comparator.min, comparator.max));
        }
    return list;
}

static json_t *make_result_json(const verify_job *job, const verify_request *request) {
    const sortlab_network *network = &job->network;
    json_t *counterexample = job->proof.verdict == SORTLAB_REFUTED ? json_array() : json_null();
    for (uint32_t wire = 0; json_is_array(counterexample) && wire < network->wires; wire++)
        json_array_append_new(counterexample, json_integer(job->counterexample[wire]));
    const sortlab_record best_known = sortlab_best_known(network->wires);
    const bool is_selection = request->options.goal != SORTLAB_SORTS;
    const bool is_decided = job->proof.verdict != SORTLAB_UNDECIDED;
    return json_pack(
        "{so si sI sI sI so so* so ss ss? sf so* so* so* so*}", "network",
        cli_make_string_json(job->name), "wires", network->wires, "size", (json_int_t)network->size,
        "depth", (json_int_t)sortlab_network_least_depth(network), "layers",
        (json_int_t)network->depth, "sorts", make_verdict_json(job->sort_verdict), "selects",
        is_selection ? make_verdict_json(job->proof.verdict) : NULL, "counterexample",
        counterexample, "verdict", get_verdict_text(job, request), "method",
        is_decided ? method_names[job->proof.method] : NULL, "seconds", job->seconds, "best_size",
        best_known.size ? json_integer(best_known.size) : NULL, "best_depth",
        best_known.size ? json_integer(best_known.depth) : NULL, "never_exchange",
        job->redundancy_verdicts ? make_redundant_json(job, SORTLAB_PROVED) : NULL,
        "may_never_exchange",
        job->redundancy_verdicts ? make_redundant_json(job, SORTLAB_UNDECIDED) : NULL);
}

static void add_redundant_cell(cli_table *table, const verify_job *job) {
    cli_table_add_cell(table, "%s", "");
    json_t *redundant = make_redundant_json(job, SORTLAB_PROVED),
           *undecided = make_redundant_json(job, SORTLAB_UNDECIDED);
    for (size_t i = 0; i < json_array_size(redundant); i++) {
        int layer = 0, min = 0, max = 0;
        json_unpack(json_array_get(redundant, i), "{si s[ii]}", "layer", &layer, "pair", &min,
                    &max);
        cli_table_append_to_cell(table, "%s(%d,%d) in layer %d", i ? ", " : "", min, max, layer);
    }
    if (json_array_size(undecided))
        cli_table_append_to_cell(table, "%s%zu undecided", json_array_size(redundant) ? ", " : "",
                                 json_array_size(undecided));
    else if (json_array_size(redundant) == 0)
        cli_table_append_to_cell(table, "none");
    json_decref(redundant);
    json_decref(undecided);
}

static void add_counterexample_cell(cli_table *table, const verify_job *job) {
    cli_table_add_cell(table, "%s", "");
    for (uint32_t wire = 0; job->proof.verdict == SORTLAB_REFUTED && wire < job->network.wires;
         wire++)
        cli_table_append_to_cell(table, wire ? " %d" : "%d", job->counterexample[wire]);
}

static void print_table(const verify_job *jobs, size_t job_count, const verify_request *request,
                        int format) {
    /* Empty columns are omitted, except in CSV. */
    bool shows_best_known = format == FORMAT_CSV, shows_counterexamples = format == FORMAT_CSV;
    for (size_t i = 0; i < job_count; i++) {
        shows_best_known |= sortlab_best_known(jobs[i].network.wires).size > 0;
        shows_counterexamples |= jobs[i].proof.verdict == SORTLAB_REFUTED;
    }
    shows_best_known &= request->options.goal == SORTLAB_SORTS;
    cli_table table = {0};
    cli_table_add_columns(&table, "network|wires|size|depth");
    cli_table_add_columns(&table, shows_best_known ? "best size|best depth|verdict" : "verdict");
    cli_table_add_columns(&table, shows_counterexamples ? "counterexample" : "");
    cli_table_add_columns(&table, request->should_find_redundant ? "never exchange" : "");
    for (const verify_job *job = jobs; job < jobs + job_count; job++) {
        cli_table_add_cell(&table, "%s", job->name);
        cli_table_add_cell(&table, "%u", job->network.wires);
        cli_table_add_cell(&table, "%zu", job->network.size);
        cli_table_add_cell(&table, "%zu", sortlab_network_least_depth(&job->network));
        const sortlab_record best_known = sortlab_best_known(job->network.wires);
        if (shows_best_known) { /* A precision of 0 prints nothing for 0. */
            cli_table_add_cell(&table, "%.0u", best_known.size);
            cli_table_add_cell(&table, "%.0u", best_known.depth);
        }
        cli_table_add_cell(&table, "%s", get_verdict_text(job, request));
        if (shows_counterexamples)
            add_counterexample_cell(&table, job);
        if (request->should_find_redundant)
            add_redundant_cell(&table, job);
    }
    cli_table_print(&table, format, stdout);
}

/* Not needed for JSON, which has both `depth` and `layers`. */
static void report_depth_difference(const verify_job *jobs, size_t job_count) {
    for (const verify_job *job = jobs; job < jobs + job_count; job++) {
        const size_t min_depth = sortlab_network_least_depth(&job->network);
        if (min_depth < job->network.depth)
            cli_print_note("%s: depth %zu assumes that every comparator is scheduled as early as "
                           "possible; as written, the network has %zu layers, which determine its "
                           "steps and pipeline stages",
                           job->name, min_depth, job->network.depth);
    }
}

static void print_results(const verify_job *jobs, size_t job_count, const verify_request *request,
                          int format) {
    if (format != FORMAT_JSON) {
        print_table(jobs, job_count, request, format);
        report_depth_difference(jobs, job_count);
        return;
    }
    json_t *results = json_array();
    for (size_t i = 0; i < job_count; i++)
        json_array_append_new(results, make_result_json(&jobs[i], request));
    cli_print_json(results, stdout);
}

static void free_job(verify_job *job) {
    sortlab_network_free(&job->network);
    free(job->counterexample);
    free(job->redundancy_verdicts);
}

/* Returns the exit status. An error in one network does not suppress the other results. */
static int verify_networks(cli_string_list names, uint64_t wire_count,
                           const cli_network_settings *settings, const verify_request *request,
                           int format) {
    verify_job *jobs = cli_check_allocation(calloc(names.count, sizeof *jobs));
    size_t loaded_count = 0, finished_count = 0;
    for (size_t i = 0; i < names.count; i++) {
        verify_job *job = &jobs[loaded_count];
        job->name = names.items[i];
        if (cli_try_load_network(&job->network, job->name, wire_count, settings) == SORTLAB_OK)
            jobs[loaded_count++].counterexample =
                cli_check_allocation(calloc(job->network.wires, 1));
        else
            cli_print_note("%s", cli_error.message);
    }
    cli_warn_unused_network_options();
    prove_networks(jobs, loaded_count, request);
    bool has_verdict[SORTLAB_REFUTED + 1] = {0};
    for (size_t i = 0; i < loaded_count; i++) {
        if (jobs[i].status == SORTLAB_OK) {
            has_verdict[jobs[i].proof.verdict] = true;
            jobs[finished_count++] = jobs[i];
        } else {
            cli_print_note("%s: %s", jobs[i].name, jobs[i].error.message);
            free_job(&jobs[i]);
        }
    }
    if (finished_count)
        print_results(jobs, finished_count, request, format);
    if (has_verdict[SORTLAB_UNDECIDED])
        cli_print_note("undecided: increase --seconds, or use --method any");
    for (size_t i = 0; i < finished_count; i++)
        free_job(&jobs[i]);
    free(jobs);
    if (finished_count < names.count)
        return CLI_EXIT_ERROR;
    return has_verdict[SORTLAB_REFUTED]     ? cli_set_negative_result()
           : has_verdict[SORTLAB_UNDECIDED] ? CLI_EXIT_ERROR
                                            : CLI_EXIT_SUCCESS;
}

int cli_execute_verify(int argc, char **argv) {
    int format = FORMAT_TABLE, method = SORTLAB_ANY_METHOD;
    cli_network_settings settings = {0};
    verify_request request = {0};
    uint64_t wire_count = 0, top_count = 0;
    bool should_select_median = false;
    const cli_option options[] = {
        cli_make_wire_count_option(&wire_count),
        {"median", NULL, "Prove that the middle wire, or the middle two, get the median",
         .flag = &should_select_median},
        {"top", "K", "Prove that the last K wires get the K largest values, in any order",
         .count = &top_count, .min_count = 1, .max_count = SORTLAB_MOST_WIRES},
        {"redundant", NULL, "List the comparators that never exchange",
         .flag = &request.should_find_redundant},
        {"seconds", "S", "Timeout of each proof, which is then 'undecided' (default: none)",
         .positive_number = &request.options.seconds},
        {"method", "METHOD", "any (default), or only adjacent, samples, sets, orders or sat",
         .choice = &method, .choices = method_names},
        cli_make_descending_option(&settings.descending),
        cli_make_jump_option(&settings),
        cli_make_repeat_option(&settings),
        cli_make_format_option(&format),
        {0}};
    const cli_string_list names =
        cli_parse_arguments(argc, argv, "NETWORK...", cli_append_network_help(HELP), options);
    if (names.count == 0)
        cli_fail("verify needs a network, as in: sortlab verify batcher -n 16");
    if (should_select_median && top_count)
        cli_fail("give --median or --top, not both");
    request.options.goal = should_select_median ? SORTLAB_SELECTS_MEDIAN
                           : top_count          ? SORTLAB_SELECTS_TOP
                                                : SORTLAB_SORTS;
    request.options.top = (uint32_t)top_count;
    request.options.method = (sortlab_method)method;
    return verify_networks(names, wire_count, &settings, &request, format);
}
