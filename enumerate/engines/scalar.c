/* The `scalar` engine: the reference implementation, which calls sortlab_network_steps on each
 * input. A work unit is one input. The sums are the histogram of step counts and, with
 * job->inversions, the change in inversions at each step followed by the exchanges of each
 * comparator. */
#include "enumerate/engine.h"

#include "enumerate/summary.h"
#include "support/arithmetic.h"

#include <assert.h>
#include <omp.h>
#include <stdlib.h>

typedef struct worker_state {
    sortlab_network network;
    sl_input_set inputs;
    uint32_t max_steps;
    uint32_t *input;
    int64_t *values, *previous_values;
    size_t *layer_starts;
    uint64_t *sums, *inversion_deltas, *exchanges;
    uint32_t step;
} worker_state;

/* Counts the inversions among the wire pairs that an exchange by `comparator` can affect. */
static uint64_t count_affected_inversions(const int64_t *values, sortlab_comparator comparator) {
    const size_t low = sl_min(comparator.min, comparator.max),
                 high = sl_max(comparator.min, comparator.max);
    uint64_t count = values[low] > values[high];
    for (size_t i = low + 1; i < high; i++)
        count += (uint64_t)(values[low] > values[i]) + (values[i] > values[high]);
    return count;
}

static void record_step(void *context, size_t layer, const int64_t *values) {
    worker_state *self = context;
    self->step = (uint32_t)sl_min(self->step + 1, self->max_steps + 1);
    for (size_t i = 0; i < self->network.layers[layer].size; i++) {
        const sortlab_comparator comparator = self->network.layers[layer].comparators[i];
        if (values[comparator.min] == self->previous_values[comparator.min])
            continue;
        self->exchanges[self->layer_starts[layer] + i]++;
        self->inversion_deltas[self->step] -=
            count_affected_inversions(self->previous_values, comparator);
        self->previous_values[comparator.min] = values[comparator.min];
        self->previous_values[comparator.max] = values[comparator.max];
        self->inversion_deltas[self->step] +=
            count_affected_inversions(self->previous_values, comparator);
    }
}

static void record_initial_inversions(worker_state *self) {
    uint64_t inversion_count = 0;
    for (uint32_t i = 0; i < self->network.wires; i++) {
        self->previous_values[i] = self->values[i];
        for (uint32_t j = 0; j < i; j++)
            inversion_count += self->input[j] > self->input[i];
    }
    self->inversion_deltas[0] += inversion_count;
    self->step = 0;
}

static void simulate_inputs(worker_state *self, bool counts_inversions, uint64_t first_input,
                            uint64_t end_input) {
    const sortlab_observer observer = {record_step, self};
    const bool is_sequential = self->inputs.alphabet_size && !self->inputs.is_random;
    for (uint64_t index = first_input; index < end_input; index++) {
        if (index == first_input || !is_sequential)
            sl_generate_input(&self->inputs, index, self->input, 1);
        else /* Increment the digits, avoiding the divisions of sl_generate_input. */
            for (uint32_t *digit = self->input; ++*digit == self->inputs.alphabet_size; digit++)
                *digit = 0;
        for (uint32_t i = 0; i < self->network.wires; i++)
            self->values[i] = self->input[i];
        if (counts_inversions)
            record_initial_inversions(self);
        const uint32_t step_count = sortlab_network_steps(&self->network, self->values,
                                                          counts_inversions ? &observer : NULL);
        if (self->step > self->max_steps)
            self->sums[self->max_steps + 1]++;
        else if (step_count != SORTLAB_NEVER)
            self->sums[sl_min(step_count, self->max_steps + 1)]++;
    }
}

/* Called by every thread of a parallel region. Adds the thread's results to `sums` in a critical
 * section. Returns false if out of memory. */
static bool run_worker(const sl_task *task, uint64_t first_unit, uint64_t unit_count,
                       uint64_t *sums) {
    const sortlab_network *network = task->job->network;
    worker_state self = {.network = *network,
                         .max_steps = sl_get_max_steps(network),
                         .input = calloc(network->wires, sizeof *self.input),
                         .values = calloc(network->wires, 2 * sizeof *self.values),
                         .layer_starts = calloc(network->depth + 1, sizeof *self.layer_starts),
                         .sums = calloc(task->sum_count, sizeof *self.sums)};
    self.network.largest_first = false;
    sl_init_input_set(task->job, &self.inputs, NULL);
    const bool is_allocated = self.input && self.values && self.layer_starts && self.sums;
    if (is_allocated && task->job->inversions) {
        self.previous_values = self.values + network->wires;
        self.inversion_deltas = self.sums + self.max_steps + 2;
        self.exchanges = self.inversion_deltas + self.max_steps + 2;
        for (size_t layer = 0; layer < network->depth; layer++)
            self.layer_starts[layer + 1] = self.layer_starts[layer] + network->layers[layer].size;
    }
    const uint64_t range_count = sl_min(unit_count, 64 * (uint64_t)omp_get_num_threads());
#pragma omp for schedule(dynamic) nowait
    for (uint64_t range = 0; range < range_count; range++)
        if (is_allocated)
            simulate_inputs(&self, task->job->inversions,
                            first_unit + sl_get_part_start(unit_count, range_count, range),
                            first_unit + sl_get_part_start(unit_count, range_count, range + 1));
#pragma omp critical(sl_scalar_sums)
    for (size_t i = 0; is_allocated && i < task->sum_count; i++)
        sums[i] += self.sums[i];
    free(self.input);
    free(self.values);
    free(self.layer_starts);
    free(self.sums);
    return is_allocated;
}

static sortlab_status estimate_cost(const sl_task *task, sl_network_profile profile, sl_cost *cost,
                                    sortlab_error *error) {
    if (task->on_gpu)
        return SL_FAIL(error, SORTLAB_INVALID, "runs only on the CPU");
    sl_input_set inputs;
    SL_TRY(sl_init_input_set(task->job, &inputs, error));
    const double wire_count = inputs.wire_count;
    double nanoseconds = profile.comparator_count + 5 * profile.step_count + 3 * wire_count;
    double thread_bytes = 20 * wire_count + 16.0 * sl_get_max_steps(task->job->network);
    if (task->job->inversions) {
        nanoseconds = 4 * nanoseconds + wire_count * wire_count / 2;
        thread_bytes += 8 * (double)task->job->network->size;
    }
    *cost = (sl_cost){1e-9 * nanoseconds * (double)inputs.count,
                      thread_bytes * omp_get_max_threads() + sl_estimate_exchange_bytes(task->job)};
    return SORTLAB_OK;
}

static sortlab_status open_task(sl_task *task, sortlab_error *error) {
    const sortlab_network *network = task->job->network;
    sl_input_set inputs;
    SL_TRY(sl_init_input_set(task->job, &inputs, error));
    task->unit_count = inputs.count;
    task->min_batch_size = 4 * (uint64_t)omp_get_max_threads();
    task->sum_count = sl_get_max_steps(network) + 2;
    if (task->job->inversions)
        task->sum_count = 2 * task->sum_count + network->size;
    return SORTLAB_OK;
}

static sortlab_status run_units(sl_task *task, uint64_t first_unit, uint64_t unit_count,
                                uint64_t *sums, sortlab_error *error) {
    assert(first_unit + unit_count <= task->unit_count);
    bool is_allocated = true;
#pragma omp parallel reduction(&& : is_allocated)
    is_allocated = run_worker(task, first_unit, unit_count, sums);
    return is_allocated ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
}

static sortlab_status compute_totals(const sl_task *task, const uint64_t *sums, sl_totals *totals,
                                     sortlab_error *error) {
    const sortlab_network *network = task->job->network;
    const uint32_t max_steps = sl_get_max_steps(network);
    SL_TRY(sl_accumulate_histogram(sums, max_steps, totals, error));
    if (!task->job->inversions)
        return SORTLAB_OK;
    const uint64_t *inversion_deltas = sums + max_steps + 2,
                   *exchanges = inversion_deltas + max_steps + 2;
    SL_TRY(sl_bigint_array_init(&totals->inversions, max_steps + 1, error));
    SL_TRY(sl_bigint_array_init(&totals->exchanges, network->size, error));
    uint64_t inversion_count = 0;
    for (uint32_t step = 0; step <= max_steps; step++)
        mpz_set_ui(totals->inversions.values[step], inversion_count += inversion_deltas[step]);
    for (size_t i = 0; i < network->size; i++)
        mpz_set_ui(totals->exchanges.values[i], exchanges[i]);
    return SORTLAB_OK;
}

static void close_task(sl_task *task) {
    (void)task;
}

const sl_engine_ops sl_scalar_engine = {"scalar",  estimate_cost,  open_task,
                                        run_units, compute_totals, close_task};
