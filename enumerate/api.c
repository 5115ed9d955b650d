/* sortlab_steps_count: opens the checkpoint, plans every job, then runs the jobs in order. */
#include "enumerate/coordinator.h"
#include "enumerate/planner.h"
#include "enumerate/summary.h"
#include "support/clock.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>

/* Sets *requested_engine to the engine that the checkpoint records for the job, if any: one engine
 * cannot resume the partial sums of another. */
static sortlab_status restore_engine_choice(const sl_checkpoint *checkpoint, size_t job_index,
                                            sortlab_engine *requested_engine,
                                            sortlab_error *error) {
    for (sortlab_engine engine = SORTLAB_SCALAR; sl_get_engine_ops(engine); engine++) {
        if (!sl_checkpoint_has_entry(checkpoint, job_index, sortlab_engine_name(engine)))
            continue;
        if (*requested_engine != SORTLAB_FASTEST_ENGINE && *requested_engine != engine)
            return SL_FAIL(error, SORTLAB_INVALID,
                           "%s is the checkpoint of another job: it requires the %s engine, but a "
                           "different engine was requested",
                           checkpoint->path, sortlab_engine_name(engine));
        *requested_engine = engine;
    }
    return SORTLAB_OK;
}

/* Rank 0 selects the engine for all ranks; each rank selects its device independently. */
static sortlab_status plan_job_collectively(sl_coordinator *coordinator,
                                            const sortlab_steps_job *job, size_t job_index,
                                            sortlab_steps_options options, sl_plan *plan,
                                            sortlab_error *error) {
    const sortlab_team *communicator = &coordinator->communicator;
    sortlab_status status =
        restore_engine_choice(&coordinator->checkpoint, job_index, &options.engine, error);
    if (status == SORTLAB_OK && communicator->rank == 0)
        status = sl_plan_job(job, &options, plan, error);
    SL_TRY(sl_share_status(communicator, status, error));
    uint64_t engine = plan->public_plan.engine;
    sl_broadcast_values(communicator, &engine, 1);
    options.engine = (sortlab_engine)engine;
    if (communicator->rank != 0)
        status = sl_plan_job(job, &options, plan, error);
    SL_TRY(sl_share_status(communicator, status, error));
    assert(plan->public_plan.engine == options.engine);
    coordinator->total_seconds += plan->public_plan.seconds;
    return SORTLAB_OK;
}

static sortlab_status run_job(sl_coordinator *coordinator, const sortlab_steps_job *job,
                              size_t job_index, sl_plan plan, sortlab_steps *result,
                              sortlab_error *error) {
    /* The planner's memory check did not include the results of the earlier jobs. */
    sortlab_status status =
        sl_check_memory(sl_estimate_exchange_bytes(job), "the next job's exchange counts",
                        "count fewer jobs at a time", error);
    SL_TRY(sl_share_status(&coordinator->communicator, status, error));
    const double start_time = sl_get_monotonic_seconds();
    sl_totals totals = {0};
    status = sl_run_engine(coordinator, sl_get_engine_ops(plan.public_plan.engine),
                           (sl_task){.job = job, .on_gpu = plan.public_plan.on_gpu}, job_index,
                           plan.public_plan.seconds - plan.pair_sum_seconds, &totals, error);
    if (status == SORTLAB_OK && plan.pair_sum_seconds > 0)
        status = sl_run_engine(coordinator, &sl_pair_sums_engine, (sl_task){.job = job}, job_index,
                               plan.pair_sum_seconds, &totals, error);
    if (status == SORTLAB_OK) {
        const sortlab_status local_status = sl_summarize_totals(job, &totals, result, error);
        status = sl_share_status(&coordinator->communicator, local_status, error);
        if (status != SORTLAB_OK && local_status == SORTLAB_OK)
            sortlab_steps_free(result);
    }
    sl_bigint_array_free(&totals.sorted);
    sl_bigint_array_free(&totals.inversions);
    sl_bigint_array_free(&totals.exchanges);
    result->plan = plan.public_plan;
    result->seconds = sl_get_monotonic_seconds() - start_time;
    return status;
}

static sortlab_status run_jobs(sl_coordinator *coordinator, const sortlab_steps_job *jobs,
                               size_t job_count, const sortlab_steps_options *options,
                               sl_plan *plans, sortlab_steps *results, sortlab_error *error) {
    for (size_t i = 0; i < job_count; i++)
        if (!jobs[i].network)
            return SL_FAIL(error, SORTLAB_INVALID, "job %zu has no network", i);
    const char *checkpoint_path = coordinator->communicator.rank == 0 ? options->checkpoint : NULL;
    const sortlab_status open_status =
        plans
            ? sl_checkpoint_open(&coordinator->checkpoint, checkpoint_path, jobs, job_count, error)
            : SL_OUT_OF_MEMORY(error);
    SL_TRY(sl_share_status(&coordinator->communicator, open_status, error));
    assert(plans);
    for (size_t i = 0; i < job_count; i++)
        SL_TRY(plan_job_collectively(coordinator, &jobs[i], i, *options, &plans[i], error));
    for (size_t i = 0; i < job_count; i++) {
        const sortlab_status status =
            run_job(coordinator, &jobs[i], i, plans[i], &results[i], error);
        if (status != SORTLAB_OK) {
            while (i > 0)
                sortlab_steps_free(&results[--i]);
            return status;
        }
    }
    return SORTLAB_OK;
}

sortlab_status sortlab_steps_count(const sortlab_steps_job *jobs, size_t job_count,
                                   const sortlab_steps_options *options, sortlab_steps *results,
                                   sortlab_error *error) {
    static const sortlab_steps_options default_options;
    options = options ? options : &default_options;
    sl_coordinator coordinator = {.communicator = options->team, .progress = options->progress};
    coordinator.communicator.size += coordinator.communicator.size == 0;
    if (coordinator.communicator.rank >= coordinator.communicator.size)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "options->team.rank is %u; expected < the team size, %u",
                       coordinator.communicator.rank, coordinator.communicator.size);
    if (coordinator.communicator.size > 1 && !coordinator.communicator.sum)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "options->team.sum is NULL; expected a function for a team of size %u",
                       coordinator.communicator.size);
    sl_plan *plans = calloc(job_count + 1, sizeof *plans);
    sortlab_error local_error; /* sl_share_status needs a message buffer even if `error` is NULL. */
    const sortlab_status status = run_jobs(&coordinator, jobs, job_count, options, plans, results,
                                           error ? error : &local_error);
    sl_checkpoint_close(&coordinator.checkpoint);
    free(plans);
    return status;
}
