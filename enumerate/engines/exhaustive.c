/* The `exhaustive` engine: runs every input, or every sample, through the bit-sliced simulator. A
 * work unit is a block of SL_INPUTS_PER_BLOCK inputs, and the sums are the histogram of step
 * counts. */
#include "enumerate/engine.h"

#include "enumerate/engines/bitsliced_cpu.h"
#include "gpu/enumerate/bitsliced.h"
#include "support/memory.h"

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* The minimum limits the padding to 1/5 of the blocks; the maximum keeps the pattern in cache. */
enum { MIN_PATTERN_PERIOD = 2048, MAX_PATTERN_PERIOD = 1 << 20 };

/* Enough words to fill every multiprocessor of a large GPU several times. */
enum { MIN_GPU_BATCH_BLOCKS = 256 };

typedef struct exhaustive_state {
    sl_bitsliced_job job;
    sl_gpu_bitsliced *gpu;
} exhaustive_state;

/* Sets every field of `job` except `pattern`, `layer_starts` and `comparators`. */
static sortlab_status init_job_parameters(const sortlab_steps_job *source, sl_bitsliced_job *job,
                                          sortlab_error *error) {
    const sortlab_network *network = source->network;
    const uint64_t value_count = source->letters ? source->letters : network->wires;
    *job = (sl_bitsliced_job){.plane_count = sl_get_bit_length((value_count - 1) | 1),
                              .prefix_depth = (uint32_t)network->prefix_depth,
                              .until_depth = (uint32_t)network->until_depth,
                              .repeat_depth = (uint32_t)network->repeat_depth,
                              .max_steps = sl_get_max_steps(network),
                              .period = 1};
    SL_TRY(sl_init_input_set(source, &job->inputs, error));
    while (source->letters && !source->samples && job->pattern_wire_count < network->wires &&
           job->period < MIN_PATTERN_PERIOD) {
        job->period *= source->letters;
        job->pattern_wire_count++;
    }
    if (!job->pattern_wire_count || job->period > MAX_PATTERN_PERIOD) {
        job->pattern_wire_count = 0;
        job->period = job->inputs.count;
    }
    job->period_block_count = sl_divide_up(job->period, SL_INPUTS_PER_BLOCK);
    return SORTLAB_OK;
}

static sortlab_status build_input_pattern(sl_bitsliced_job *job, sortlab_error *error) {
    const size_t words_per_plane = job->period_block_count * SL_WORDS_PER_BLOCK;
    const size_t word_count = sl_get_pattern_word_count(job);
    job->pattern = sl_allocate_array(word_count, sizeof *job->pattern);
    if (!job->pattern)
        return SL_OUT_OF_MEMORY(error);
    memset(job->pattern, 0, word_count * sizeof *job->pattern);
    const uint32_t alphabet_size = (uint32_t)job->inputs.alphabet_size;
    for (uint32_t wire = 0, run_length = 1; wire < job->pattern_wire_count;
         wire++, run_length *= alphabet_size)
        for (uint32_t lane = 0; lane < job->period; lane++) {
            const uint32_t value = lane / run_length % alphabet_size;
            for (uint32_t plane = 0; plane < job->plane_count; plane++)
                job->pattern[(wire * job->plane_count + plane) * words_per_plane +
                             lane / SL_INPUTS_PER_WORD] |= (value >> plane & 1)
                                                           << lane % SL_INPUTS_PER_WORD;
        }
    return SORTLAB_OK;
}

static sortlab_status flatten_layers(const sortlab_network *network, sl_bitsliced_job *job,
                                     sortlab_error *error) {
    job->layer_starts = sl_allocate_array(network->depth + 1, sizeof *job->layer_starts);
    job->comparators = sl_allocate_array(network->size, sizeof *job->comparators);
    if (!job->layer_starts || !job->comparators)
        return SL_OUT_OF_MEMORY(error);
    uint32_t size = 0;
    for (size_t layer = 0; layer < network->depth; layer++) {
        job->layer_starts[layer] = size;
        for (size_t i = 0; i < network->layers[layer].size; i++)
            job->comparators[size++] = network->layers[layer].comparators[i];
    }
    job->layer_starts[network->depth] = size;
    return SORTLAB_OK;
}

/* The coefficients are nanoseconds per input, fitted to a Zen 3 core and an H100. */
static sortlab_status estimate_cost(const sl_task *task, sl_network_profile profile, sl_cost *cost,
                                    sortlab_error *error) {
    sl_bitsliced_job job;
    SL_TRY(init_job_parameters(task->job, &job, error));
    const double wire_count = job.inputs.wire_count, plane_count = job.plane_count;
    const double operation_count = (profile.comparator_count + 4 * profile.step_count) *
                                   (plane_count > 1 ? 1.5 * plane_count : 1);
    double nanoseconds = 0, startup_seconds = 0;
    if (!task->on_gpu) {
        nanoseconds = operation_count * 1.1 / (128 << sl_get_isa_level()) +
                      (job.pattern_wire_count ? 0 : 5 * wire_count);
        cost->bytes =
            64.0 * omp_get_max_threads() *
            (wire_count * (plane_count + (job.pattern_wire_count ? 0 : 32)) + job.max_steps);
    } else if (sl_gpu_bitsliced_can_use_registers(&job, task->job->network->size)) {
        nanoseconds = operation_count * 6e-6;
        startup_seconds = 0.3;
        cost->bytes = 1e6 * job.max_steps;
    } else {
        nanoseconds = operation_count * 2e-4 + 0.01 * wire_count;
        cost->bytes =
            16e3 * (wire_count * (plane_count + 32) + job.max_steps) / fmax(wire_count / 512, 1);
    }
    cost->seconds = startup_seconds + 1e-9 * nanoseconds * (double)job.inputs.count;
    return SORTLAB_OK;
}

static sortlab_status open_task(sl_task *task, sortlab_error *error) {
    exhaustive_state *self = task->state = calloc(1, sizeof *self);
    if (!self)
        return SL_OUT_OF_MEMORY(error);
    sl_bitsliced_job *job = &self->job;
    SL_TRY(init_job_parameters(task->job, job, error));
    SL_TRY(build_input_pattern(job, error));
    SL_TRY(flatten_layers(task->job->network, job, error));
    assert(job->period > 0 && job->inputs.count % job->period == 0);
    assert(job->prefix_depth <= job->max_steps);
    task->unit_count = job->inputs.count / sl_max(job->period, 1) * job->period_block_count;
    task->min_batch_size =
        task->on_gpu ? MIN_GPU_BATCH_BLOCKS : 4 * (uint64_t)omp_get_max_threads();
    task->sum_count = job->max_steps + 2;
    return task->on_gpu ? sl_gpu_bitsliced_open(&self->gpu, job, error) : SORTLAB_OK;
}

static sortlab_status run_units(sl_task *task, uint64_t first_unit, uint64_t unit_count,
                                uint64_t *sums, sortlab_error *error) {
    assert(first_unit + unit_count <= task->unit_count);
    const exhaustive_state *self = task->state;
    if (task->on_gpu)
        return sl_gpu_bitsliced_run(self->gpu, first_unit, unit_count, sums, error);
    return SL_ISA_SELECT(sl_simulate_bitsliced_blocks)(&self->job, first_unit, unit_count, sums)
               ? SORTLAB_OK
               : SL_OUT_OF_MEMORY(error);
}

static sortlab_status compute_totals(const sl_task *task, const uint64_t *sums, sl_totals *totals,
                                     sortlab_error *error) {
    return sl_accumulate_histogram(sums, sl_get_max_steps(task->job->network), totals, error);
}

static void close_task(sl_task *task) {
    exhaustive_state *self = task->state;
    if (!self)
        return;
    sl_gpu_bitsliced_close(self->gpu);
    free(self->job.pattern);
    free(self->job.layer_starts);
    free(self->job.comparators);
    free(self);
}

const sl_engine_ops sl_exhaustive_engine = {"exhaustive", estimate_cost,  open_task,
                                            run_units,    compute_totals, close_task};
