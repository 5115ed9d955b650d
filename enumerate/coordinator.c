/* Distributes an engine's work units over the ranks in proportion to their measured throughput. */
#include "enumerate/coordinator.h"

#include "support/arithmetic.h"
#include "support/clock.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The target duration of a round: long enough to amortize the synchronization at its end. With
 * several ranks it is shorter, so that the partition adapts to changes in throughput and unit
 * cost. */
static const double ROUND_SECONDS = 0.5, MULTI_RANK_ROUND_SECONDS = 0.05;

/* Below this many units per rank, the rounding error of a weighted partition exceeds the imbalance
 * of an equal one. */
enum { MIN_WEIGHTED_UNITS_PER_RANK = 16 };

/* Returns the unit count of the next round, over all ranks, given that `unit_count` units take
 * `seconds`. Every rank gets the value of rank 0. */
static uint64_t choose_batch_size(const sl_coordinator *coordinator, const sl_task *task,
                                  uint64_t remaining_unit_count, uint64_t unit_count,
                                  double seconds) {
    const double round_seconds =
        coordinator->communicator.size > 1 ? MULTI_RANK_ROUND_SECONDS : ROUND_SECONDS;
    const double target_unit_count = (double)unit_count * round_seconds / fmax(seconds, 1e-9);
    const uint64_t granularity = task->min_batch_size * coordinator->communicator.size;
    uint64_t batch_size =
        sl_min(remaining_unit_count,
               sl_round_up((uint64_t)fmin(target_unit_count, (double)remaining_unit_count) + 1,
                           granularity));
    sl_broadcast_values(&coordinator->communicator, &batch_size, 1);
    assert(batch_size > 0 && batch_size <= remaining_unit_count);
    return batch_size;
}

/* Returns the offset of the first unit of `rank` within a batch. throughputs[i] is the speed of
 * rank i in units per hour, or 0 if unknown. */
static uint64_t compute_rank_offset(const sortlab_team *communicator, const uint64_t *throughputs,
                                    uint64_t batch_size, unsigned rank) {
    __uint128_t preceding_throughput = 0, total_throughput = 0;
    for (unsigned other_rank = 0; other_rank < communicator->size; other_rank++) {
        if (!throughputs[other_rank] ||
            batch_size < (uint64_t)MIN_WEIGHTED_UNITS_PER_RANK * communicator->size)
            return sl_get_part_start(batch_size, communicator->size, rank);
        total_throughput += throughputs[other_rank];
        preceding_throughput += other_rank < rank ? throughputs[other_rank] : 0;
    }
    return total_throughput ? (uint64_t)(batch_size * preceding_throughput / total_throughput) : 0;
}

/* Runs the next `batch_size` units. The per-rank throughputs are stored after the sums, so that one
 * all-reduce covers both. */
static sortlab_status run_round(const sortlab_team *communicator, const sl_engine_ops *ops,
                                sl_task *task, sl_partial_sums *partial_sums, uint64_t batch_size,
                                sortlab_error *error) {
    uint64_t *throughputs = partial_sums->sums + partial_sums->sum_count;
    const uint64_t rank_offset =
        compute_rank_offset(communicator, throughputs, batch_size, communicator->rank);
    const uint64_t rank_unit_count =
        compute_rank_offset(communicator, throughputs, batch_size, communicator->rank + 1) -
        rank_offset;
    assert(rank_offset <= batch_size && rank_unit_count <= batch_size - rank_offset);
    memset(throughputs, 0, communicator->size * sizeof *throughputs);
    if (communicator->rank != 0) /* Only rank 0 contributes the earlier rounds. */
        memset(partial_sums->sums, 0, partial_sums->sum_count * sizeof *partial_sums->sums);
    const double start_time = sl_get_monotonic_seconds();
    const sortlab_status status =
        rank_unit_count ? ops->run_units(task, partial_sums->completed_unit_count + rank_offset,
                                         rank_unit_count, partial_sums->sums, error)
                        : SORTLAB_OK;
    throughputs[communicator->rank] = (uint64_t)fmin(
        3600 * (double)rank_unit_count / (sl_get_monotonic_seconds() - start_time + 1e-6), 1e15);
    SL_TRY(sl_share_status(communicator, status, error));
    if (communicator->size > 1)
        communicator->sum(communicator->context, partial_sums->sums,
                          partial_sums->sum_count + communicator->size);
    partial_sums->completed_unit_count += batch_size;
    return SORTLAB_OK;
}

/* Has no effect on ranks other than 0, whose checkpoints have no path. */
static sortlab_status save_and_report_progress(sl_coordinator *coordinator,
                                               const sl_partial_sums *partial_sums,
                                               double completed_seconds, sortlab_error *error) {
    const sortlab_progress progress = coordinator->progress;
    SL_TRY(sl_checkpoint_save(&coordinator->checkpoint, partial_sums, error));
    if (coordinator->communicator.rank == 0 && progress.report &&
        !progress.report(progress.context, completed_seconds / coordinator->total_seconds))
        return SL_FAIL(error, SORTLAB_CANCELLED, "cancelled by the progress callback");
    return SORTLAB_OK;
}

static sortlab_status run_rounds(sl_coordinator *coordinator, const sl_engine_ops *ops,
                                 sl_task *task, sl_partial_sums *partial_sums,
                                 double estimated_seconds, sortlab_error *error) {
    assert(task->unit_count > 0 && task->min_batch_size > 0);
    assert(estimated_seconds >= 0 && coordinator->total_seconds > 0);
    const sortlab_team *communicator = &coordinator->communicator;
    SL_TRY(sl_share_status(
        communicator, sl_checkpoint_restore(&coordinator->checkpoint, partial_sums, error), error));
    sl_broadcast_values(communicator, &partial_sums->completed_unit_count, 1);
    sl_broadcast_values(communicator, partial_sums->sums, partial_sums->sum_count);
    SL_TRY(sl_share_status(
        communicator, sl_checkpoint_save(&coordinator->checkpoint, partial_sums, error), error));

    /* The estimate may be too low, so size the first round for 1/4 of the target duration. */
    uint64_t batch_size = task->unit_count;
    double batch_seconds = 4 * estimated_seconds;
    while (partial_sums->completed_unit_count < task->unit_count) {
        batch_size = choose_batch_size(coordinator, task,
                                       task->unit_count - partial_sums->completed_unit_count,
                                       batch_size, batch_seconds);
        const double start_time = sl_get_monotonic_seconds();
        SL_TRY(run_round(communicator, ops, task, partial_sums, batch_size, error));
        batch_seconds = sl_get_monotonic_seconds() - start_time;
        const double completed_seconds =
            coordinator->completed_seconds + estimated_seconds *
                                                 (double)partial_sums->completed_unit_count /
                                                 (double)task->unit_count;
        SL_TRY(sl_share_status(
            communicator,
            save_and_report_progress(coordinator, partial_sums, completed_seconds, error), error));
    }
    assert(partial_sums->completed_unit_count == task->unit_count);
    coordinator->completed_seconds += estimated_seconds;
    return SORTLAB_OK;
}

sortlab_status sl_run_engine(sl_coordinator *coordinator, const sl_engine_ops *ops, sl_task task,
                             size_t job_index, double estimated_seconds, sl_totals *totals,
                             sortlab_error *error) {
    sortlab_status status = ops->open_task(&task, error);
    sl_partial_sums partial_sums = {
        job_index, ops->name, task.unit_count, .sum_count = task.sum_count,
        .sums = calloc(task.sum_count + coordinator->communicator.size, sizeof *partial_sums.sums)};
    if (status == SORTLAB_OK && !partial_sums.sums)
        status = SL_OUT_OF_MEMORY(error);
    status = sl_share_status(&coordinator->communicator, status, error);
    if (status == SORTLAB_OK)
        status = run_rounds(coordinator, ops, &task, &partial_sums, estimated_seconds, error);
    if (status == SORTLAB_OK)
        status =
            sl_share_status(&coordinator->communicator,
                            ops->compute_totals(&task, partial_sums.sums, totals, error), error);
    free(partial_sums.sums);
    ops->close_task(&task);
    return status;
}
