/* Validates a job, estimates the cost of each engine on each device, and selects the fastest. */
#include "enumerate/planner.h"

#include "enumerate/core/word_network.h"
#include "gpu/runtime/device.h"
#include "support/arithmetic.h"
#include "support/memory.h"
#include "support/units.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const sl_engine_ops *const engines[] = {[SORTLAB_SCALAR] = &sl_scalar_engine,
                                               [SORTLAB_EXHAUSTIVE] = &sl_exhaustive_engine,
                                               [SORTLAB_CHAINS] = &sl_chains_engine};

/* The GPU is considered only above this CPU time; initializing CUDA takes about half of it. */
static const double MIN_CPU_SECONDS_FOR_GPU = 2;

const sl_engine_ops *sl_get_engine_ops(sortlab_engine engine) {
    return (size_t)engine < SL_LENGTH(engines) ? engines[engine] : NULL;
}

const char *sortlab_engine_name(sortlab_engine engine) {
    const sl_engine_ops *ops = sl_get_engine_ops(engine);
    return ops ? ops->name : engine == SORTLAB_FASTEST_ENGINE ? "fastest" : NULL;
}

static sortlab_status validate_job(const sortlab_steps_job *job, sortlab_error *error) {
    const sortlab_network *network = job->network;
    if (!network)
        return SL_FAIL(error, SORTLAB_INVALID, "job->network is NULL; expected a network");
    if (network->wires == 0)
        return SL_FAIL(error, SORTLAB_INVALID, "job->network->wires is 0; expected >= 1");
    if (job->letters > SORTLAB_MOST_LETTERS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE, "job->letters is %" PRIu64 "; expected <= 2^32",
                       job->letters);
    if (network->depth > SORTLAB_MOST_STEPS)
        return SL_REPORT_STEP_LIMIT(error);
    if (job->samples == 1 || job->samples > INT64_MAX / 2)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "job->samples is %" PRIu64 "; expected 0, or >= 2 and < 2^62", job->samples);
    if (network->wires > SORTLAB_MOST_SAMPLED_WIRES)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "the network has %u wires; steps can be estimated from samples for at most "
                       "%d wires, and counted exactly for about 40",
                       network->wires, SORTLAB_MOST_SAMPLED_WIRES);
    if (!job->samples && network->wires > SL_MAX_WORD_WIRES)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "an exact count for %u wires would take years; try fewer wires, or an "
                       "estimate from samples",
                       network->wires);
    return SORTLAB_OK;
}

typedef struct profiler {
    const sortlab_network *network;
    sl_network_profile profile;
} profiler;

static void record_step(void *context, size_t layer, const int64_t *values) {
    (void)values;
    profiler *self = context;
    self->profile.step_count++;
    self->profile.comparator_count += (double)self->network->layers[layer].size;
    self->profile.loop_step_count +=
        layer - self->network->prefix_depth < self->network->until_depth;
}

/* Sets each field of `profile` to its maximum over the reversed input and a few random inputs. */
static sortlab_status profile_network(const sortlab_network *network, sl_network_profile *profile,
                                      sortlab_error *error) {
    int64_t *values = calloc(network->wires, sizeof *values);
    if (!values)
        return SL_OUT_OF_MEMORY(error);
    *profile = (sl_network_profile){.step_count = 1};
    uint64_t random_state = 0;
    for (int trial = 0; trial < (network->wires > SL_MAX_WORD_WIRES ? 2 : 8); trial++) {
        for (uint32_t wire = 0; wire < network->wires; wire++)
            values[wire] = trial ? (int64_t)sl_draw_random(&random_state) : -(int64_t)wire;
        profiler trial_profiler = {.network = network};
        sortlab_network_steps(network, values, &(sortlab_observer){record_step, &trial_profiler});
        *profile = (sl_network_profile){
            fmax(profile->step_count, trial_profiler.profile.step_count),
            fmax(profile->comparator_count, trial_profiler.profile.comparator_count),
            fmax(profile->loop_step_count, trial_profiler.profile.loop_step_count)};
    }
    free(values);
    return SORTLAB_OK;
}

typedef struct planner {
    const sortlab_steps_job *job;
    const sortlab_steps_options *options;
    sl_network_profile profile;
    double gpu_available_bytes;
    sl_plan best_plan;
    /* SORTLAB_TOO_LARGE if any engine was rejected for its cost; otherwise the last status. */
    sortlab_status rejection_status;
    char rejection_messages[400]; /* "ENGINE REASON; " for each rejected engine. */
} planner;

static sortlab_status estimate_and_validate_cost(const planner *self, const sl_engine_ops *ops,
                                                 bool on_gpu, sl_cost *cost, sortlab_error *error) {
    const sortlab_team *communicator = &self->options->team;
    SL_TRY(ops->estimate_cost(&(sl_task){.job = self->job, .on_gpu = on_gpu}, self->profile, cost,
                              error));
    assert(cost->seconds >= 0 && cost->bytes >= 0);
    cost->seconds /= fmax(communicator->size, 1) * (on_gpu ? 1 : omp_get_max_threads());
    if (cost->seconds > SORTLAB_MOST_DAYS * 86400.0)
        return SL_FAIL(error, SORTLAB_TOO_LARGE, "would take about %s",
                       sl_format_seconds(cost->seconds).text);
    if (!on_gpu)
        return sl_check_memory(cost->bytes * fmax(communicator->local_size, 1), "", "", error);
    if (cost->bytes > self->gpu_available_bytes)
        return SL_FAIL(error, SORTLAB_TOO_LARGE, "would need %s of GPU memory, and %s is free",
                       sl_format_bytes(cost->bytes).text,
                       sl_format_bytes(self->gpu_available_bytes).text);
    return SORTLAB_OK;
}

static sortlab_status plan_engine(const planner *self, sortlab_engine engine, bool on_gpu,
                                  sl_plan *plan, sortlab_error *error) {
    assert(sl_get_engine_ops(engine));
    sl_cost step_cost, pair_sum_cost = {0};
    SL_TRY(estimate_and_validate_cost(self, engines[engine], on_gpu, &step_cost, error));
    if (self->job->inversions && engine != SORTLAB_SCALAR) {
        SL_TRY(
            estimate_and_validate_cost(self, &sl_pair_sums_engine, false, &pair_sum_cost, error));
        pair_sum_cost.seconds += 1e-5; /* 0 would mean that the plan has no pair sums. */
    }
    *plan = (sl_plan){{engine, on_gpu, step_cost.seconds + pair_sum_cost.seconds + 1e-6,
                       on_gpu ? step_cost.bytes : fmax(step_cost.bytes, pair_sum_cost.bytes)},
                      pair_sum_cost.seconds};
    return SORTLAB_OK;
}

static void evaluate_engines(planner *self, bool on_gpu) {
    const sortlab_engine requested_engine = self->options->engine;
    self->rejection_messages[0] = '\0';
    for (sortlab_engine engine = SORTLAB_CHAINS; engine != SORTLAB_FASTEST_ENGINE; engine--) {
        if (requested_engine != SORTLAB_FASTEST_ENGINE && engine != requested_engine)
            continue;
        sl_plan plan;
        sortlab_error engine_error;
        const sortlab_status status = plan_engine(self, engine, on_gpu, &plan, &engine_error);
        if (status == SORTLAB_OK && plan.public_plan.seconds < self->best_plan.public_plan.seconds)
            self->best_plan = plan;
        if (status == SORTLAB_OK)
            continue;
        if (self->rejection_status != SORTLAB_TOO_LARGE)
            self->rejection_status = status;
        const size_t message_length = strlen(self->rejection_messages);
        snprintf(self->rejection_messages + message_length,
                 sizeof self->rejection_messages - message_length, "%s %.110s; ",
                 engines[engine]->name, engine_error.message);
    }
}

static sortlab_status evaluate_gpu_engines(planner *self, sortlab_error *error) {
    if (self->options->team.local_size > 1)
        SL_TRY(sl_gpu_select_device(self->options->team.local_rank, error));
    sl_gpu_info gpu_info;
    SL_TRY(sl_gpu_get_info(&gpu_info, error));
    SL_TRY(sl_gpu_check_kernel_image(error));
    self->gpu_available_bytes = (double)gpu_info.free_bytes;
    evaluate_engines(self, true);
    return SORTLAB_OK;
}

static const char *get_error_hint(const planner *self) {
    if (self->options->engine != SORTLAB_FASTEST_ENGINE) {
        sortlab_steps_options default_engine_options = *self->options;
        default_engine_options.engine = SORTLAB_FASTEST_ENGINE;
        sl_plan plan;
        if (sl_plan_job(self->job, &default_engine_options, &plan, NULL) == SORTLAB_OK)
            return "try the default engine";
    }
    if (self->rejection_status != SORTLAB_TOO_LARGE)
        return "try the CPU";
    return self->job->samples ? "try fewer samples or wires"
                              : "try fewer wires, or an estimate from samples";
}

sortlab_status sl_plan_job(const sortlab_steps_job *job, const sortlab_steps_options *options,
                           sl_plan *plan, sortlab_error *error) {
    SL_TRY(validate_job(job, error));
    if (!sortlab_engine_name(options->engine))
        return SL_FAIL(error, SORTLAB_INVALID, "options->engine is %d; expected 0 to %zu",
                       (int)options->engine, SL_LENGTH(engines) - 1);
    planner self = {job, options, .best_plan.public_plan.seconds = INFINITY,
                    .rejection_status = SORTLAB_INVALID};
    SL_TRY(profile_network(job->network, &self.profile, error));
    if (options->device == SORTLAB_STEPS_ON_GPU)
        SL_TRY(evaluate_gpu_engines(&self, error));
    else
        evaluate_engines(&self, false);
    if (options->device == SORTLAB_STEPS_ON_EITHER && options->engine != SORTLAB_SCALAR &&
        self.best_plan.public_plan.seconds - self.best_plan.pair_sum_seconds >
            MIN_CPU_SECONDS_FOR_GPU)
        evaluate_gpu_engines(&self, NULL);
    if (isinf(self.best_plan.public_plan.seconds))
        return SL_FAIL(error, self.rejection_status, "%s%s", self.rejection_messages,
                       get_error_hint(&self));
    *plan = self.best_plan;
    assert(options->engine == SORTLAB_FASTEST_ENGINE ||
           plan->public_plan.engine == options->engine);
    assert(options->device == SORTLAB_STEPS_ON_EITHER ||
           plan->public_plan.on_gpu == (options->device == SORTLAB_STEPS_ON_GPU));
    assert((plan->pair_sum_seconds > 0) ==
           (job->inversions && plan->public_plan.engine != SORTLAB_SCALAR));
    return SORTLAB_OK;
}

sortlab_status sortlab_steps_forecast(const sortlab_steps_job *job,
                                      const sortlab_steps_options *options,
                                      sortlab_steps_plan *plan, sortlab_error *error) {
    sl_plan selected_plan;
    SL_TRY(
        sl_plan_job(job, options ? options : &(sortlab_steps_options){0}, &selected_plan, error));
    *plan = selected_plan.public_plan;
    return SORTLAB_OK;
}
