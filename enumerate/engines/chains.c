/* The `chains` engine: counts the inputs sorted after t steps from the 0-1 inputs alone, by the 0-1
 * principle. Comparators commute with thresholding, so an array over an alphabet of size w is
 * sorted after t steps if and only if its w-1 nested 0-1 threshold images are. Such arrays
 * correspond to chains, under set inclusion, of the 0-1 inputs sorted by step t. Each round of the
 * subset-sum (zeta) transform extends the chains by one element. Permutations correspond to maximal
 * chains.
 *
 * Counts are computed modulo several primes and combined by the Chinese remainder theorem. A
 * residue is the count of one evaluation point modulo one prime. A work unit is up to
 * SL_LATTICE_LANE_COUNT residues with the same row labels. The sums are indexed
 * [point][prime][round]. */
#include "enumerate/engines/branches.h"

#include "support/arithmetic.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static const double PRIME_BITS = 30.99;
enum { MAX_PRIME_COUNT = 16 }; /* Enough for 64^64. */

typedef struct work_unit {
    size_t first_residue_index;
    unsigned lane_count;
} work_unit;

typedef struct chains_state {
    sl_workspace workspace;
    sl_evaluation_points points;
    uint32_t primes[MAX_PRIME_COUNT];
    size_t prime_count, round_count;
    work_unit *units;
} chains_state;

/* The count is a polynomial of degree `wires` in the alphabet size, and 0 at size 0, so larger
 * alphabets are extrapolated. */
static uint64_t get_evaluated_alphabet_size(const sortlab_steps_job *job) {
    return sl_min(job->letters, job->network->wires);
}

static size_t get_round_count(const sortlab_steps_job *job) {
    return job->letters ? get_evaluated_alphabet_size(job) - 1 : 1;
}

static size_t get_prime_count(const sortlab_steps_job *job) {
    return (size_t)(sl_compute_log2_input_count(job->network->wires,
                                                get_evaluated_alphabet_size(job)) /
                    PRIME_BITS) +
           1;
}

/* The coefficients are nanoseconds per row, fitted to a Zen 3 core and an H100. */
static sortlab_status estimate_cost(const sl_task *task, sl_network_profile profile, sl_cost *cost,
                                    sortlab_error *error) {
    const sortlab_steps_job *job = task->job;
    SL_TRY(sl_validate_branch_job(job, error));
    const sl_branch_estimate estimate = sl_estimate_branches(profile);
    const double unit_count =
        estimate.step_count * (double)get_prime_count(job) / SL_LATTICE_LANE_COUNT +
        estimate.branch_count / 2;
    const double pass_count = unit_count * (job->letters ? (double)get_round_count(job) : 3);
    const double labeling_cost =
        estimate.branch_count * (profile.step_count + profile.comparator_count / 8);
    const double row_count = sl_estimate_lattice_rows(job->network);
    cost->seconds = task->on_gpu ? 1e-9 * row_count * (0.1 * pass_count + 0.003 * labeling_cost) +
                                       1e-4 * pass_count
                                 : 1e-9 * row_count * (9 * pass_count + 1.5 * labeling_cost);
    cost->bytes = row_count * (sizeof(uint32_t[SL_LATTICE_LANE_COUNT]) + sizeof(uint16_t));
    return SORTLAB_OK;
}

/* Finds the prime_count largest primes below 2^31. */
static void find_primes(chains_state *self) {
    mpz_t candidate;
    mpz_init_set_ui(candidate, INT32_MAX);
    for (size_t found_count = 0; found_count < self->prime_count;
         mpz_sub_ui(candidate, candidate, 2))
        if (mpz_probab_prime_p(candidate, 1)) /* Deterministic below 2^64. */
            self->primes[found_count++] = (uint32_t)mpz_get_ui(candidate);
    mpz_clear(candidate);
}

static bool has_same_labels(const sl_evaluation_point *a, const sl_evaluation_point *b) {
    return a->branch.path.loop_step_count == b->branch.path.loop_step_count &&
           a->branch.path.first_step_must_not_exchange ==
               b->branch.path.first_step_must_not_exchange;
}

static sortlab_status open_task(sl_task *task, sortlab_error *error) {
    chains_state *self = task->state = calloc(1, sizeof *self);
    if (!self)
        return SL_OUT_OF_MEMORY(error);
    self->round_count = get_round_count(task->job);
    self->prime_count = get_prime_count(task->job);
    assert(self->prime_count <= MAX_PRIME_COUNT);
    find_primes(self);
    SL_TRY(sl_workspace_open(&self->workspace, task->job->network, task->on_gpu, true, error));
    SL_TRY(sl_find_evaluation_points(&self->workspace, false, &self->points, error));
    const size_t residue_count = self->points.count * self->prime_count;
    self->units = calloc(residue_count, sizeof *self->units);
    if (!self->units)
        return SL_OUT_OF_MEMORY(error);
    work_unit *last_unit = self->units;
    for (size_t residue_index = 0; residue_index < residue_count; residue_index++) {
        if (last_unit->lane_count == SL_LATTICE_LANE_COUNT ||
            !has_same_labels(
                &self->points.items[last_unit->first_residue_index / self->prime_count],
                &self->points.items[residue_index / self->prime_count]))
            (++last_unit)->first_residue_index = residue_index;
        last_unit->lane_count++;
    }
    task->unit_count = (uint64_t)(last_unit - self->units) + 1;
    task->min_batch_size = 1;
    task->sum_count = residue_count * self->round_count;
    return SORTLAB_OK;
}

/* At step 0, only inputs for which the first layer makes no exchange can count as sorted. */
static bool should_count_both_orders(const sl_evaluation_point *point) {
    return !point->branch.ordered_inputs_only && point->step > 0;
}

static sortlab_status run_unit(const sl_task *task, work_unit unit, uint64_t *sums,
                               sortlab_error *error) {
    chains_state *self = task->state;
    sl_workspace *workspace = &self->workspace;
    assert(unit.lane_count > 0 && unit.lane_count <= SL_LATTICE_LANE_COUNT);
    sl_lane_parameters lanes;
    for (unsigned lane = 0; lane < SL_LATTICE_LANE_COUNT; lane++) {
        const size_t residue_index = unit.first_residue_index + lane % unit.lane_count;
        const sl_evaluation_point *point = &self->points.items[residue_index / self->prime_count];
        lanes.threshold[lane] = point->step;
        lanes.modulus[lane] = self->primes[residue_index % self->prime_count];
        lanes.both_orders_mask[lane] = should_count_both_orders(point) ? UINT32_MAX : 0;
    }
    const sl_execution_path path =
        self->points.items[unit.first_residue_index / self->prime_count].branch.path;
    SL_TRY(sl_workspace_label_rows(workspace, path, error));
    /* Every chain ends in the all-ones row. */
    uint64_t last_row_index = workspace->lattice.row_count - 1;
    for (size_t round = 0; round < self->round_count; round++) {
        SL_TRY(task->job->letters
                   ? workspace->kernels->sum_subsets(&workspace->tables, &lanes, round == 0,
                                                     &last_row_index, error)
                   : workspace->kernels->count_paths(&workspace->tables, &lanes, error));
        uint32_t last_row[SL_LATTICE_LANE_COUNT];
        SL_TRY(sl_workspace_read_row(workspace, last_row_index, last_row, error));
        for (unsigned lane = 0; lane < unit.lane_count; lane++)
            sums[(unit.first_residue_index + lane) * self->round_count + round] += last_row[lane];
    }
    return SORTLAB_OK;
}

static sortlab_status run_units(sl_task *task, uint64_t first_unit, uint64_t unit_count,
                                uint64_t *sums, sortlab_error *error) {
    assert(first_unit + unit_count <= task->unit_count);
    const chains_state *self = task->state;
    for (uint64_t i = first_unit; i < first_unit + unit_count; i++)
        SL_TRY(run_unit(task, self->units[i], sums, error));
    return SORTLAB_OK;
}

/* Reconstructs the exact count of one evaluation point from its residues. `alphabet_sums` is
 * scratch. */
static void compute_point_total(const sl_task *task, size_t point_index, const uint64_t *sums,
                                mpz_t result, sl_bigint_array alphabet_sums) {
    const chains_state *self = task->state;
    const uint64_t *residues = sums + point_index * self->prime_count * self->round_count;
    if (!task->job->letters) {
        sl_combine_residues(result, residues, 1, self->primes, self->prime_count);
        if (should_count_both_orders(&self->points.items[point_index]))
            mpz_mul_2exp(result, result, self->workspace.lattice.pair_count);
        return;
    }
    mpz_set_ui(alphabet_sums.values[0], 0);
    mpz_set_ui(alphabet_sums.values[1], 1);
    for (size_t round = 0; round < self->round_count; round++)
        sl_combine_residues(alphabet_sums.values[round + 2], residues + round, self->round_count,
                            self->primes, self->prime_count);
    sl_extrapolate_polynomial(result, alphabet_sums, task->job->letters);
}

static sortlab_status compute_totals(const sl_task *task, const uint64_t *sums, sl_totals *totals,
                                     sortlab_error *error) {
    const chains_state *self = task->state;
    sl_bigint_array point_sums = {0}, alphabet_sums = {0};
    sortlab_status status = sl_bigint_array_init(&point_sums, self->points.count, error);
    if (status == SORTLAB_OK)
        status = sl_bigint_array_init(&alphabet_sums, self->round_count + 2, error);
    if (status == SORTLAB_OK) {
        for (size_t point_index = 0; point_index < self->points.count; point_index++)
            compute_point_total(task, point_index, sums, point_sums.values[point_index],
                                alphabet_sums);
        status = sl_combine_branch_sums(self->points, point_sums, &totals->sorted, error);
    }
    sl_bigint_array_free(&point_sums);
    sl_bigint_array_free(&alphabet_sums);
    return status;
}

static void close_task(sl_task *task) {
    chains_state *self = task->state;
    if (!self)
        return;
    sl_workspace_close(&self->workspace);
    free(self->points.items);
    free(self->units);
    free(self);
}

const sl_engine_ops sl_chains_engine = {"chains",  estimate_cost,  open_task,
                                        run_units, compute_totals, close_task};
