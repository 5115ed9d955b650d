/* Expands the option lists into their Cartesian product, and runs one comparison per case. */
#include "cli/commands/compare/run_cases.h"

#include "cli/commands/arguments/network.h"
#include "cli/commands/arguments/records.h"
#include "cli/commands/compare/select_sorters.h"
#include "cli/framework/messages.h"
#include "cli/framework/progress.h"
#include "cli/render/table.h"
#include "compare/harness/comparison.h"
#include "compare/numbers/numbers.h"
#include "compare/particles/particles.h"
#include "compare/report/machine.h"
#include "compare/report/results.h"
#include "compare/rows/rows.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_LIST_LENGTH = 64, DEFAULT_STREAM_COUNT = 16 };

typedef struct value_list {
    uint64_t values[MAX_LIST_LENGTH];
    size_t count;
} value_list;

/* Parses a comma-separated list of names from `choices` into their indices or, if `choices` is
 * NULL, a list of integers in [min_value, max_value]. */
static value_list parse_value_list(const char *text, const char *option_name,
                                   const char *const *choices, uint64_t min_value,
                                   uint64_t max_value) {
    value_list result = {0};
    const cli_string_list tokens = cli_split_list(text, option_name);
    if (tokens.count > MAX_LIST_LENGTH)
        cli_fail("%s has %zu values; expected at most %d", option_name, tokens.count,
                 MAX_LIST_LENGTH);
    for (; result.count < tokens.count; result.count++) {
        const char *token = tokens.items[result.count];
        result.values[result.count] =
            choices ? (uint64_t)cli_parse_choice(token, option_name, choices)
                    : cli_parse_count(token, option_name, min_value, max_value);
    }
    free(tokens.items);
    return result;
}

static const char *get_text_or_default(const char *text, const char *default_text) {
    return text ? text : default_text;
}

/* The state shared by all cases of a sweep. */
typedef struct sweep_context {
    const cli_compare_options *options;
    sl_comparison_options comparison_options;
    json_t *machine, *comparisons;
} sweep_context;

/* Appends a comparison to the sweep and returns its empty results array. Takes ownership of
 * `description`, which holds the fields specific to the workload kind. */
static json_t *add_comparison(const sweep_context *sweep, const sl_workload *workload,
                              json_t *description) {
    json_t *workload_json =
        json_pack("{ss sI sI sb sb}", "name", sweep->options->workload, "count",
                  (json_int_t)workload->count, "seed", (json_int_t)workload->seed, "descending",
                  workload->descending, "transfers", sweep->options->includes_transfers);
    if (!sweep->options->input_path)
        json_object_set_new(workload_json, "distribution",
                            json_string(sl_distribution_names[workload->distribution]));
    json_object_update_new(workload_json, description);
    json_t *results = json_array();
    json_array_append_new(sweep->comparisons,
                          json_pack("{si sO so so}", "format_version", SL_COMPARISON_FORMAT_VERSION,
                                    "machine", sweep->machine, "workload", workload_json, "results",
                                    results));
    return results;
}

static void run_case(sweep_context *sweep, sl_workload *workload, json_t *results,
                     const char *progress_label) {
    sweep->comparison_options.progress =
        cli_progress_begin("Case %zu, %s", json_array_size(sweep->comparisons), progress_label);
    cli_check_status(sl_check_memory((double)sl_estimate_comparison_bytes(workload),
                                     "this comparison", "lower --count", &cli_error));
    cli_check_status(sl_run_comparison(&sweep->comparison_options, workload, results, &cli_error));
}

static void run_record_case(sweep_context *sweep, sl_workload *workload, const char *path) {
    json_t *description =
        json_pack("{sI sI so*}", "record_size", (json_int_t)workload->layout.size, "keys",
                  (json_int_t)sl_min(workload->layout.bucket_map.last_index, INT64_MAX - 1) + 1,
                  "input", path ? cli_make_string_json(path) : NULL);
    run_case(sweep, workload, add_comparison(sweep, workload, description), "particles");
}

static void run_file_case(sweep_context *sweep, sl_workload workload) {
    const cli_compare_options *options = sweep->options;
    cli_reject_options("count,keys,distribution", "--input, which reads the records from a file");
    const uint64_t record_size =
        options->record_sizes
            ? cli_parse_count(options->record_sizes, "--record-size", 1, SORTLAB_MAX_RECORD_SIZE)
            : 0;
    sl_record_file input =
        cli_open_records(options->input_path, (sl_record_options){options->key, record_size});
    cli_check_status(sl_check_input_unchanged(&input.file, &cli_error));
    if (input.spec.keys)
        cli_fail("%s: the keys are not in native byte order, which the sorters require",
                 options->input_path);
    if (input.spec.count == 0 || input.spec.count > SL_MAX_COMPARED_RECORDS)
        cli_fail("%s: the record count is %" PRIu64 "; expected 1 to 2^31 - 1", options->input_path,
                 input.spec.count);
    cli_check_status(
        sl_init_workload_from_records(&workload, &input.spec, input.records, &cli_error));
    run_record_case(sweep, &workload, options->input_path);
    sl_close_records(&input);
}

static void run_particle_cases(sweep_context *sweep, sl_workload base_workload) {
    const cli_compare_options *options = sweep->options;
    if (options->input_path) {
        run_file_case(sweep, base_workload);
        return;
    }
    if (options->key)
        cli_fail("--key requires --input; use --keys to set the number of distinct keys");
    const value_list record_sizes =
        parse_value_list(get_text_or_default(options->record_sizes, "56"), "--record-size", NULL,
                         sizeof(int32_t), SORTLAB_MAX_RECORD_SIZE);
    const value_list key_counts = parse_value_list(get_text_or_default(options->key_counts, "5"),
                                                   "--keys", NULL, 1, UINT64_C(1) << 31);
    for (size_t i = 0; i < record_sizes.count * key_counts.count; i++) {
        sl_workload workload = base_workload;
        sl_init_particle_workload(&workload, record_sizes.values[i / key_counts.count],
                                  key_counts.values[i % key_counts.count]);
        run_record_case(sweep, &workload, NULL);
    }
}

static void run_number_cases(sweep_context *sweep, sl_workload base_workload) {
    enum { DEFAULT_NUMBER_RUN_COUNT = 10 };
    const cli_compare_options *options = sweep->options;
    const value_list types =
        parse_value_list(get_text_or_default(options->types, "double,float,long"), "--type",
                         sl_number_type_names, 0, 0);
    sweep->comparison_options.run_count =
        options->run_count ? (unsigned)options->run_count : DEFAULT_NUMBER_RUN_COUNT;
    json_t *results = add_comparison(sweep, &base_workload, json_object());
    for (size_t i = 0; i < types.count; i++) {
        const char *name = sl_number_type_names[types.values[i]];
        sl_workload workload = base_workload;
        sl_init_number_workload(&workload, (sl_number_type)types.values[i]);
        size_t result_index = json_array_size(results);
        run_case(sweep, &workload, results, name);
        for (; result_index < json_array_size(results); result_index++)
            json_object_set_new(json_array_get(results, result_index), "type", json_string(name));
    }
}

static void run_row_cases_with_network(sweep_context *sweep, sl_workload base_workload,
                                       const sortlab_network *network, const char *name) {
    const cli_compare_options *options = sweep->options;
    if (base_workload.count < network->wires)
        cli_fail("--count is %" PRIu64 ", less than one row; expected at least %u",
                 base_workload.count, network->wires);
    const value_list types = parse_value_list(get_text_or_default(options->types, "int32"),
                                              "--type", sl_row_type_names, 0, 0);
    const value_list alphabet_sizes =
        options->key_counts ? parse_value_list(options->key_counts, "--keys", NULL, 1, UINT64_MAX)
                            : (value_list){.count = 1};
    for (size_t i = 0; i < types.count * alphabet_sizes.count; i++) {
        const sl_row_type type = (sl_row_type)types.values[i / alphabet_sizes.count];
        sl_workload workload = base_workload;
        workload.has_payload = options->has_payload;
        sl_init_row_workload(&workload, type, alphabet_sizes.values[i % alphabet_sizes.count],
                             network);
        const uint64_t max_bucket_index = workload.layout.bucket_map.last_index;
        json_t *description =
            json_pack("{si ss so so sb}", "row_length", network->wires, "value_type",
                      sl_row_type_names[type], "keys",
                      max_bucket_index < INT64_MAX ? json_integer((json_int_t)max_bucket_index + 1)
                                                   : json_real((double)max_bucket_index),
                      "network", cli_make_string_json(name), "payload", options->has_payload);
        run_case(sweep, &workload, add_comparison(sweep, &workload, description), "rows");
    }
}

static void run_row_cases(sweep_context *sweep, sl_workload base_workload) {
    const cli_compare_options *options = sweep->options;
    const char *name = get_text_or_default(options->network, "batcher");
    const value_list row_lengths =
        !options->row_lengths && cli_is_network_file(name)
            ? (value_list){.count = 1}
            : parse_value_list(get_text_or_default(options->row_lengths, "16"), "-n", NULL, 2,
                               SORTLAB_MOST_WIRES);
    for (size_t i = 0; i < row_lengths.count; i++) {
        sortlab_network network =
            cli_load_network(name, row_lengths.values[i], &(cli_network_settings){0});
        run_row_cases_with_network(sweep, base_workload, &network, name);
        sortlab_network_free(&network);
    }
}

static const struct workload_kind {
    const char *name;
    const sl_sorter *sorters;
    const char *default_count;
    /* The default of --seconds, chosen so that a default run takes about a minute on two cores. */
    double default_seconds;
    const char *unsupported_options;
    /* Runs all cases with the count and distribution of `base_workload`. */
    void (*run_cases)(sweep_context *sweep, sl_workload base_workload);
} workload_kinds[] = {
    {"particles", sl_particle_sorters, "2e7", 12, "type,wires,network,payload", run_particle_cases},
    {"numbers", sl_number_sorters, "2e6", 30,
     "input,key,keys,record-size,bins,streams,descending,wires,network,payload", run_number_cases},
    {"rows", sl_row_sorters, "2^24", 30, "input,key,record-size,bins,streams,descending",
     run_row_cases},
};

static const struct workload_kind *find_workload_kind(const char *name) {
    const char *names[SL_LENGTH(workload_kinds) + 1] = {0};
    for (size_t i = 0; i < SL_LENGTH(workload_kinds); i++)
        names[i] = workload_kinds[i].name;
    return &workload_kinds[cli_parse_choice(name, "compare", names)];
}

json_t *cli_run_comparisons(const cli_compare_options *requested_options) {
    const struct workload_kind *kind = find_workload_kind(requested_options->workload);
    cli_compare_options options = *requested_options;
    options.workload = kind->name;
    cli_reject_options(kind->unsupported_options, kind->name);
    const value_list counts =
        parse_value_list(get_text_or_default(options.counts, kind->default_count), "--count", NULL,
                         1, SL_MAX_COMPARED_RECORDS);
    const value_list distributions =
        parse_value_list(get_text_or_default(options.distributions, "uniform"), "--distribution",
                         sl_distribution_names, 0, 0);
    const value_list bin_counts =
        options.bin_counts ? parse_value_list(options.bin_counts, "--bins", NULL, 1, 1 << 24)
                           : (value_list){0};
    const sl_sorter *sorters[CLI_MAX_SORTERS];
    const size_t sorter_count = cli_select_sorters(kind->sorters, &options, sorters);
    bool include_gpu = false;
    for (size_t i = 0; i < sorter_count; i++)
        include_gpu |= sorters[i]->device == SL_GPU;

    sweep_context sweep = {&options,
                           {.sorters = sorters,
                            .sorter_count = sorter_count,
                            .bin_counts = bin_counts.values,
                            .bin_variant_count = bin_counts.count,
                            .stream_count = options.stream_count ? (uint32_t)options.stream_count
                                                                 : DEFAULT_STREAM_COUNT,
                            .run_count = (unsigned)options.run_count,
                            .time_limit_seconds = options.time_limit_seconds > 0
                                                      ? options.time_limit_seconds
                                                      : kind->default_seconds,
                            .includes_transfers = options.includes_transfers},
                           sl_describe_machine(include_gpu),
                           json_array()};
    for (size_t i = 0; i < counts.count * distributions.count; i++)
        kind->run_cases(
            &sweep,
            (sl_workload){.count = counts.values[i / distributions.count],
                          .distribution =
                              (sl_distribution)distributions.values[i % distributions.count],
                          .descending = options.descending,
                          .seed = options.seed});
    json_decref(sweep.machine);
    return sweep.comparisons;
}
