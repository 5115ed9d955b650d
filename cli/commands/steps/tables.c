/* The results of `sortlab steps` as tables. */
#include "cli/commands/steps/tables.h"

#include "cli/render/numbers.h"
#include "support/arithmetic.h"
#include "support/units.h"

#include <inttypes.h>

enum { EXCHANGE_PRECISION = 8 };

static void add_job_columns(cli_table *table, const cli_steps_batch *batch) {
    cli_table_add_columns(table, batch->shows_jumps ? "network|n|w|jump" : "network|n|w");
}

static void add_job_cells(cli_table *table, const cli_steps_batch *batch, size_t job_index) {
    cli_table_add_cell(table, "%s", batch->network_names[job_index]);
    cli_table_add_cell(table, "%u", batch->jobs[job_index].network->wires);
    cli_table_add_cell(table, "%s", cli_format_alphabet_size(batch->jobs[job_index].letters).text);
    if (batch->shows_jumps)
        cli_table_add_cell(table, batch->jumps[job_index] ? "%u" : "", batch->jumps[job_index]);
}

/* Adds the input and unsorted counts, the mean and maximum steps, and the cells for --samples and
 * --inversions. */
static void add_summary_cells(cli_table *table, const cli_steps_batch *batch, size_t job_index,
                              int precision) {
    const sortlab_steps *result = &batch->results[job_index];
    add_job_cells(table, batch, job_index);
    cli_table_add_integer_cell(table, result->inputs);
    cli_table_add_integer_cell(table, result->unsorted);
    const bool has_sorted_all = cli_steps_has_sorted_all_inputs(result);
    cli_table_add_cell(
        table, "%s", has_sorted_all ? cli_format_decimal(result->mean_steps, precision).text : "");
    cli_table_add_cell(table, has_sorted_all ? "%zu" : "", result->max_steps);
    if (batch->jobs[job_index].samples)
        cli_table_add_cell(table, has_sorted_all ? "%.*f" : "", precision, result->mean_spread);
    if (batch->jobs[job_index].inversions)
        cli_table_add_cell(table, "%s",
                           cli_format_decimal(result->mean_exchanges,
                                              (int)sl_max((unsigned)precision, EXCHANGE_PRECISION))
                               .text);
}

static size_t get_last_step(const sortlab_steps *result) {
    return sl_max(result->max_steps, result->last_change);
}

/* One table, with a row for each step of each job. */
static void print_csv(const cli_steps_batch *batch) {
    const sortlab_steps_job *first_job = &batch->jobs[0];
    cli_table table = {0};
    add_job_columns(&table, batch);
    cli_table_add_columns(&table, first_job->samples ? "samples" : "inputs");
    cli_table_add_columns(&table, "unsorted|mean_steps|max_steps");
    cli_table_add_columns(&table, first_job->samples ? "mean_steps_ci95" : "");
    cli_table_add_columns(&table, first_job->inversions
                                      ? "mean_exchanges|steps|count|mean_inversions"
                                      : "steps|count");
    for (size_t i = 0; i < batch->job_count; i++)
        for (size_t step = 0; step <= get_last_step(&batch->results[i]); step++) {
            const sortlab_steps *result = &batch->results[i];
            add_summary_cells(&table, batch, i, CSV_PRECISION);
            cli_table_add_cell(&table, "%zu", step);
            if (step <= result->max_steps)
                cli_table_add_integer_cell(&table, result->histogram[step]);
            else
                cli_table_add_cell(&table, "0");
            if (first_job->inversions)
                cli_table_add_cell(
                    &table, "%s",
                    cli_format_decimal(result->mean_inversions[step], CSV_PRECISION).text);
        }
    cli_table_print(&table, FORMAT_CSV, stdout);
}

static void print_summary(const cli_steps_batch *batch, int format) {
    const sortlab_steps_job *first_job = &batch->jobs[0];
    cli_table table = {0};
    add_job_columns(&table, batch);
    cli_table_add_columns(&table, first_job->samples
                                      ? "samples|unsorted|mean steps|worst seen|95% ±"
                                      : "inputs|unsorted|mean steps|worst");
    cli_table_add_columns(&table,
                          first_job->inversions ? "mean exchanges|engine|time" : "engine|time");
    for (size_t i = 0; i < batch->job_count; i++) {
        const sortlab_steps_plan plan = batch->results[i].plan;
        add_summary_cells(&table, batch, i, TABLE_PRECISION);
        cli_table_add_cell(&table, "%s%s", sortlab_engine_name(plan.engine),
                           plan.on_gpu ? ", GPU" : "");
        cli_table_add_cell(&table, "%s", sl_format_seconds(batch->results[i].seconds).text);
    }
    cli_table_print(&table, format, stdout);
    if (first_job->samples)
        printf("\nThese are estimates, from random inputs with seed %" PRIu64 ".\n",
               first_job->seed);
}

/* Prints one column per job in the group of `first_job`: its histogram or its mean inversions. */
static void print_step_table(const cli_steps_batch *batch, size_t first_job, bool shows_inversions,
                             int format) {
    const sortlab_steps_job *job = &batch->jobs[first_job];
    printf("\n%s, %s:\n\n",
           shows_inversions ? "Mean inversions left"
           : job->samples   ? "Samples by steps taken"
                            : "Inputs by steps taken",
           cli_format_input_set(job->network->wires, job->letters).text);
    cli_table table = {0};
    cli_table_add_column(&table, "steps");
    size_t last_step = 0;
    for (size_t i = first_job; i < batch->job_count; i = cli_steps_find_next_in_group(batch, i)) {
        cli_table_add_column(&table, "%s", batch->labels[i]);
        last_step = sl_max(last_step, shows_inversions ? get_last_step(&batch->results[i])
                                                       : batch->results[i].max_steps);
    }
    for (size_t step = 0; step <= last_step; step++) {
        /* Sampled histograms of wide networks are sparse, so their all-zero rows are omitted. */
        bool should_print_row = shows_inversions || !job->samples;
        for (size_t i = first_job; i < batch->job_count; i = cli_steps_find_next_in_group(batch, i))
            should_print_row |= step <= batch->results[i].max_steps &&
                                mpz_sgn(batch->results[i].histogram[step]) != 0;
        if (!should_print_row)
            continue;
        cli_table_add_cell(&table, "%zu", step);
        for (size_t i = first_job; i < batch->job_count;
             i = cli_steps_find_next_in_group(batch, i)) {
            const sortlab_steps *result = &batch->results[i];
            if (step > (shows_inversions ? result->last_change : result->max_steps))
                cli_table_add_cell(&table, "%s", "");
            else if (shows_inversions)
                cli_table_add_cell(
                    &table, "%s",
                    cli_format_decimal(result->mean_inversions[step], TABLE_PRECISION).text);
            else
                cli_table_add_integer_cell(&table, result->histogram[step]);
        }
    }
    cli_table_print(&table, format, stdout);
}

static void print_exchange_rates(const cli_steps_batch *batch, size_t job_index, int format) {
    const sortlab_network *network = batch->jobs[job_index].network;
    printf("\nExchanges an input by comparator, %s:\n\n",
           cli_format_input_set(network->wires, batch->jobs[job_index].letters).text);
    cli_table table = {0};
    cli_table_add_column(&table, "layer");
    cli_table_add_column(&table, "%s", batch->labels[job_index]);
    mpq_t *rate = batch->results[job_index].exchange_rates;
    for (size_t layer = 0; layer < network->depth; layer++) {
        cli_table_add_cell(&table, "%zu", layer + 1);
        cli_table_add_cell(&table, "%s", "");
        for (size_t i = 0; i < network->layers[layer].size; i++) {
            const sortlab_comparator comparator = network->layers[layer].comparators[i];
            cli_table_append_to_cell(&table, "%s(%u,%u) %s", i ? "  " : "", comparator.min,
                                     comparator.max,
                                     cli_format_decimal(*rate++, TABLE_PRECISION).text);
        }
    }
    cli_table_print(&table, format, stdout);
}

void cli_steps_print_tables(const cli_steps_batch *batch, int format) {
    if (format == FORMAT_CSV) {
        print_csv(batch);
        return;
    }
    print_summary(batch, format);
    for (size_t first_job = 0; first_job < batch->job_count; first_job++) {
        if (!cli_steps_is_first_in_group(batch, first_job))
            continue;
        print_step_table(batch, first_job, false, format);
        if (!batch->jobs[first_job].inversions)
            continue;
        print_step_table(batch, first_job, true, format);
        for (size_t i = first_job; i < batch->job_count; i = cli_steps_find_next_in_group(batch, i))
            print_exchange_rates(batch, i, format);
    }
}

void cli_steps_print_plans(const cli_steps_batch *batch, int format) {
    cli_table table = {0};
    add_job_columns(&table, batch);
    cli_table_add_columns(&table, format == FORMAT_CSV ? "engine|device|seconds|bytes"
                                                       : "engine|device|rough time|memory");
    for (size_t i = 0; i < batch->job_count; i++) {
        const sortlab_steps_plan plan = batch->results[i].plan;
        add_job_cells(&table, batch, i);
        cli_table_add_cell(&table, "%s", sortlab_engine_name(plan.engine));
        cli_table_add_cell(&table, "%s", cli_steps_get_device_name(plan));
        if (format == FORMAT_CSV) {
            cli_table_add_cell(&table, "%.3g", plan.seconds);
            cli_table_add_cell(&table, "%.0f", plan.bytes);
        } else {
            cli_table_add_cell(&table, "%s", sl_format_seconds(plan.seconds).text);
            cli_table_add_cell(&table, "%s", sl_format_bytes(plan.bytes).text);
        }
    }
    cli_table_print(&table, format, stdout);
}
