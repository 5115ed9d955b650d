/* The results of `sortlab steps` as JSON. */
#include "cli/commands/steps/json.h"

#include "cli/render/numbers.h"

#include <inttypes.h>
#include <math.h>

static json_t *make_job_json(const cli_steps_batch *batch, size_t job_index) {
    const sortlab_steps_job *job = &batch->jobs[job_index];
    return json_pack(
        "{s:o,s:i,s:o,s:o*}", "network", cli_make_string_json(batch->network_names[job_index]), "n",
        (int)job->network->wires, "w", cli_make_alphabet_size_json(job->letters), "jump",
        batch->jumps[job_index] ? json_integer(batch->jumps[job_index]) : NULL);
}

static void add_plan_json(json_t *entry, sortlab_steps_plan plan, double seconds) {
    json_object_update_new(entry, json_pack("{s:s,s:s,s:f}", "engine",
                                            sortlab_engine_name(plan.engine), "device",
                                            cli_steps_get_device_name(plan), "seconds", seconds));
}

static void add_estimate_json(json_t *entry, const sortlab_steps_job *job,
                              const sortlab_steps *result) {
    json_t *intervals = json_array();
    for (size_t step = 0; step <= result->max_steps; step++) {
        const cli_confidence_interval interval = cli_steps_compute_wilson_interval(result, step);
        json_array_append_new(intervals, json_pack("[f,f]", interval.low, interval.high));
    }
    json_object_update_new(
        entry, json_pack("{s:b,s:I,s:o,s:o}", "estimate", true, "samples", (json_int_t)job->samples,
                         "seed", json_sprintf("%" PRIu64, job->seed), "share_ci95", intervals));
    const double mean = mpq_get_d(result->mean_steps);
    if (cli_steps_has_sorted_all_inputs(result))
        json_object_set_new(
            entry, "mean_steps_ci95",
            json_pack("[f,f]", fmax(mean - result->mean_spread, 0), mean + result->mean_spread));
}

static void add_inversions_json(json_t *entry, const sortlab_network *network,
                                const sortlab_steps *result) {
    json_t *inversions = json_array(), *rates = json_array();
    for (size_t step = 0; step <= result->last_change; step++)
        json_array_append_new(inversions, cli_make_fraction_json(result->mean_inversions[step]));
    mpq_t *rate = result->exchange_rates;
    for (size_t layer = 0; layer < network->depth; layer++)
        for (size_t i = 0; i < network->layers[layer].size; i++) {
            const sortlab_comparator comparator = network->layers[layer].comparators[i];
            json_array_append_new(rates,
                                  json_pack("{s:i,s:[i,i],s:o}", "layer", (int)layer + 1,
                                            "comparator", (int)comparator.min, (int)comparator.max,
                                            "rate", cli_make_fraction_json(*rate++)));
        }
    json_object_update_new(entry,
                           json_pack("{s:o,s:o,s:o}", "mean_exchanges",
                                     cli_make_fraction_json(result->mean_exchanges),
                                     "mean_inversions", inversions, "exchange_rates", rates));
}

static json_t *make_result_json(const cli_steps_batch *batch, size_t job_index) {
    const sortlab_steps *result = &batch->results[job_index];
    json_t *entry = make_job_json(batch, job_index), *histogram = json_array();
    for (size_t step = 0; step <= result->max_steps; step++)
        json_array_append_new(histogram, cli_make_integer_json(result->histogram[step]));
    json_object_update_new(entry,
                           json_pack("{s:o,s:o,s:o}", "inputs",
                                     cli_make_integer_json(result->inputs), "histogram", histogram,
                                     "unsorted", cli_make_integer_json(result->unsorted)));
    if (cli_steps_has_sorted_all_inputs(result))
        json_object_update_new(entry, json_pack("{s:o,s:i}", "mean_steps",
                                                cli_make_fraction_json(result->mean_steps),
                                                "max_steps", (int)result->max_steps));
    if (batch->jobs[job_index].samples)
        add_estimate_json(entry, &batch->jobs[job_index], result);
    if (batch->jobs[job_index].inversions)
        add_inversions_json(entry, batch->jobs[job_index].network, result);
    add_plan_json(entry, result->plan, result->seconds);
    return entry;
}

static json_t *make_plan_json(const cli_steps_batch *batch, size_t job_index) {
    const sortlab_steps_plan plan = batch->results[job_index].plan;
    json_t *entry = make_job_json(batch, job_index);
    add_plan_json(entry, plan, plan.seconds);
    json_object_set_new(entry, "bytes", json_integer((json_int_t)plan.bytes));
    return entry;
}

void cli_steps_print_json(const cli_steps_batch *batch, bool plans_only) {
    json_t *entries = json_array();
    for (size_t i = 0; i < batch->job_count; i++)
        json_array_append_new(entries,
                              plans_only ? make_plan_json(batch, i) : make_result_json(batch, i));
    cli_print_json(entries, stdout);
}
