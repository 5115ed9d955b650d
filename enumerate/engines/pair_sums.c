/* The "pair sums" engine: counts exchanges and inversions without enumerating the inputs.
 *
 * Wire i holds the value v and wire j a smaller value if and only if the threshold image A = [x >=
 * v] has 1 on i and 0 on j, and the next image B = [x > v] has 0 on i. Both totals are therefore
 * sums over nested pairs of 0-1 inputs, each pair weighted by the number of assignments of the
 * values below v and above v.
 *
 * A work unit is one evaluation point. The sums are 128-bit counters, stored low word first and
 * indexed [point][alphabet size][counter]. */
#include "enumerate/engines/branches.h"

#include "enumerate/engines/wide_lattice.h"
#include "enumerate/summary.h"
#include "support/arithmetic.h"
#include "support/memory.h"

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* The counters of an evaluation point: the inversions after its step, then, for each wire, the
 * exchanges in the next step of the comparator whose `min` is that wire. */
enum {
    INVERSIONS_INDEX,
    EXCHANGES_OFFSET,
    MAX_COUNTER_COUNT = EXCHANGES_OFFSET + SL_MAX_WORD_WIRES
};

typedef struct pair_sums_state {
    sl_workspace workspace;
    sl_evaluation_points points;
    uint64_t min_alphabet_size, max_alphabet_size; /* Both 0 for permutations. */
    size_t counter_count;
    sl_uint128 *prefix_counts, *suffix_counts, *scratch;
    uint64_t *inputs, *states;
    /* The point for which `states`, prefix_counts and suffix_counts are valid. */
    const sl_evaluation_point *current_point;
    /* [wire]: the bit of `max` in the next step's comparator whose `min` is that wire, or 0. */
    uint64_t partner_masks[SL_MAX_WORD_WIRES];
} pair_sums_state;

static size_t get_alphabet_count(const pair_sums_state *self) {
    return self->max_alphabet_size - self->min_alphabet_size + 1;
}

/* The totals are polynomials of degree `wires` in the alphabet size, and 0 at size 0, so larger
 * alphabets are extrapolated from sizes 1 to `wires`. */
static void select_alphabet_range(const sortlab_steps_job *job, pair_sums_state *self) {
    self->max_alphabet_size = sl_min(job->letters, job->network->wires);
    self->min_alphabet_size = job->letters > self->max_alphabet_size ? 1 : job->letters;
}

static sortlab_status estimate_cost(const sl_task *task, sl_network_profile profile, sl_cost *cost,
                                    sortlab_error *error) {
    const sortlab_steps_job *job = task->job;
    if (sl_validate_branch_job(job, NULL) != SORTLAB_OK)
        return SL_FAIL(error, SORTLAB_INVALID, "cannot count inversions %s",
                       job->samples ? "from samples" : "with an until part of more than 2 layers");
    const double wire_count = job->network->wires,
                 row_count = sl_estimate_lattice_rows(job->network);
    const uint64_t max_alphabet_size = sl_min(job->letters, job->network->wires);
    if (sl_compute_log2_input_count(job->network->wires, max_alphabet_size) +
            log2(wire_count * wire_count / 2) >=
        128)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "cannot count inversions: the totals could exceed 2^128");
    const double alphabet_size = (double)max_alphabet_size;
    const double product_count =
        job->letters > max_alphabet_size ? alphabet_size * alphabet_size / 2 : alphabet_size - 1;
    const double nanoseconds =
        wire_count *
        (job->letters ? wire_count * fmax(alphabet_size - 2, 0) + 6 * product_count : 4);
    cost->seconds = 1e-9 * nanoseconds * row_count * sl_estimate_branches(profile).step_count;
    cost->bytes =
        row_count * (18 + 16 * (job->letters ? 2 * alphabet_size + omp_get_max_threads() : 2)) +
        sl_estimate_exchange_bytes(job);
    return SORTLAB_OK;
}

static sortlab_status open_task(sl_task *task, sortlab_error *error) {
    pair_sums_state *self = task->state = calloc(1, sizeof *self);
    if (!self)
        return SL_OUT_OF_MEMORY(error);
    select_alphabet_range(task->job, self);
    SL_TRY(sl_workspace_open(&self->workspace, task->job->network, false, false, error));
    SL_TRY(sl_find_evaluation_points(&self->workspace, true, &self->points, error));
    const uint64_t row_count = self->workspace.lattice.row_count,
                   table_count = sl_max(self->max_alphabet_size, 1);
    const uint64_t thread_count = task->job->letters ? (uint64_t)omp_get_max_threads() : 0;
    self->prefix_counts = sl_allocate_array(row_count * table_count, sizeof(sl_uint128));
    self->suffix_counts = sl_allocate_array(row_count * table_count, sizeof(sl_uint128));
    self->scratch = sl_allocate_array(row_count * thread_count, sizeof(sl_uint128));
    self->inputs = sl_allocate_array(row_count, sizeof *self->inputs);
    self->states = sl_allocate_array(row_count, sizeof *self->states);
    if (!self->prefix_counts || !self->suffix_counts || !self->scratch || !self->inputs ||
        !self->states)
        return SL_OUT_OF_MEMORY(error);
#pragma omp parallel for
    for (uint64_t row = 0; row < row_count; row++)
        self->inputs[row] = sl_lattice_get_state(&self->workspace.lattice, row);
    assert(task->job->network->wires <= SL_MAX_WORD_WIRES);
    self->counter_count = EXCHANGES_OFFSET + task->job->network->wires;
    task->unit_count = self->points.count;
    task->min_batch_size = 1;
    task->sum_count = self->points.count * get_alphabet_count(self) * self->counter_count * 2;
    return SORTLAB_OK;
}

static sl_wide_lattice get_wide_lattice(const pair_sums_state *self,
                                        const sl_evaluation_point *point) {
    return (sl_wide_lattice){&self->workspace.lattice, self->workspace.tables.labels,
                             point->branch.ordered_inputs_only};
}

/* Returns the layer of the step after `point`, or SIZE_MAX if its exchanges are not counted. */
static size_t get_next_layer(const pair_sums_state *self, const sl_evaluation_point *point) {
    if (point->branch.counts_deltas_only || point + 1 == self->points.items + self->points.count ||
        sl_is_branch_start(point + 1))
        return SIZE_MAX;
    return sl_get_path_layer(&self->workspace.network, point->branch.path, point->step);
}

/* Updates the tables for `point`: incrementally if current_point is in the same branch. */
static sortlab_status advance_to_point(pair_sums_state *self, const sl_evaluation_point *point,
                                       sortlab_error *error) {
    const uint64_t row_count = self->workspace.lattice.row_count;
    const sl_evaluation_point *branch_start = point - (point->step - point->branch.first_step);
    assert(sl_is_branch_start(branch_start));
    assert(!self->current_point || self->current_point <= point);
    uint32_t step = 0;
    if (self->current_point && self->current_point >= branch_start) {
        step = self->current_point->step;
    } else {
        SL_TRY(sl_workspace_label_rows(&self->workspace, point->branch.path, error));
        if (self->max_alphabet_size)
            sl_wide_count_chains(get_wide_lattice(self, point), self->prefix_counts,
                                 self->suffix_counts, self->max_alphabet_size);
        else
            sl_wide_count_paths(get_wide_lattice(self, point), self->inputs, self->prefix_counts,
                                self->suffix_counts);
        memcpy(self->states, self->inputs, row_count * sizeof *self->states);
    }
    self->current_point = point;
    enum { CHUNK_ROW_COUNT = 1024 };
#pragma omp parallel for
    for (uint64_t row = 0; row < row_count; row += CHUNK_ROW_COUNT)
        for (uint32_t next_step = step; next_step < point->step; next_step++)
            sl_apply_word_layer(
                &self->workspace.network,
                sl_get_path_layer(&self->workspace.network, point->branch.path, next_step),
                self->states + row, (unsigned)sl_min(CHUNK_ROW_COUNT, row_count - row));
    return SORTLAB_OK;
}

/* Accumulates `weight` inputs that hold the value v on `wire` and whose image [x >= v] is
 * `state`. */
SL_INLINE void accumulate_weighted_state(const pair_sums_state *self, uint64_t state, unsigned wire,
                                         sl_uint128 weight, sl_uint128 *inversions,
                                         sl_uint128 *exchanges) {
    const uint64_t zero_mask = ~state & sl_get_wire_mask(self->workspace.network.wire_count);
    *inversions += weight * (unsigned)__builtin_popcountll(zero_mask >> wire);
    *exchanges += zero_mask & self->partner_masks[wire] ? weight : 0;
}

static void accumulate_permutation_counters(const pair_sums_state *self,
                                            const sl_evaluation_point *point,
                                            sl_uint128 *counters) {
    const sl_lattice *lattice = &self->workspace.lattice;
#pragma omp parallel for schedule(static, 4096) reduction(+ : counters[:MAX_COUNTER_COUNT])
    for (uint64_t row = 0; row < lattice->row_count; row++)
        for (uint32_t digit = 0; digit < lattice->digit_count && self->suffix_counts[row];
             digit++) {
            if (!(self->inputs[row] & lattice->digit1_masks[digit]))
                continue;
            const uint64_t subset_row = row - lattice->stride[digit], state = self->states[row];
            const unsigned wire = (unsigned)__builtin_ctzll(state ^ self->states[subset_row]);
            accumulate_weighted_state(
                self, state, wire, self->suffix_counts[row] * self->prefix_counts[subset_row],
                &counters[INVERSIONS_INDEX], &counters[EXCHANGES_OFFSET + wire]);
        }
    for (size_t i = 0; i < self->counter_count && !point->branch.ordered_inputs_only; i++)
        counters[i] <<= lattice->pair_count;
}

/* Accumulates the inputs for which `larger_value_count` alphabet values exceed the value on
 * `wire`. */
static void accumulate_wire_counters(const pair_sums_state *self, const sl_evaluation_point *point,
                                     unsigned wire, uint64_t larger_value_count,
                                     sl_uint128 (*alphabet_counters)[MAX_COUNTER_COUNT]) {
    const uint64_t row_count = self->workspace.lattice.row_count, *states = self->states;
    sl_uint128 *weights = self->scratch + (uint64_t)omp_get_thread_num() * row_count;
    if (larger_value_count) {
        for (uint64_t row = 0; row < row_count; row++)
            weights[row] = self->prefix_counts[larger_value_count * row_count + row] &
                           ((sl_uint128)(states[row] >> wire & 1) - 1);
        sl_wide_sum_subsets(get_wide_lattice(self, point), weights);
    }
    for (uint64_t alphabet_size = sl_max(self->min_alphabet_size, larger_value_count + 2);
         alphabet_size <= self->max_alphabet_size; alphabet_size++) {
        const sl_uint128 *suffix_counts =
            self->suffix_counts + (alphabet_size - 1 - larger_value_count) * row_count;
        sl_uint128 inversions = 0, exchanges = 0;
        for (uint64_t row = 0; row < row_count; row++)
            accumulate_weighted_state(
                self, states[row], wire,
                (larger_value_count ? weights[row] * suffix_counts[row] : suffix_counts[row]) &
                    -(sl_uint128)(states[row] >> wire & 1),
                &inversions, &exchanges);
#pragma omp critical(sl_pair_counters)
        {
            alphabet_counters[alphabet_size - self->min_alphabet_size][INVERSIONS_INDEX] +=
                inversions;
            alphabet_counters[alphabet_size - self->min_alphabet_size][EXCHANGES_OFFSET + wire] +=
                exchanges;
        }
    }
}

static void accumulate_alphabet_counters(const pair_sums_state *self,
                                         const sl_evaluation_point *point,
                                         sl_uint128 (*alphabet_counters)[MAX_COUNTER_COUNT]) {
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (uint64_t larger_value_count = 0; larger_value_count < self->max_alphabet_size - 1;
         larger_value_count++)
        for (unsigned wire = 0; wire < self->workspace.network.wire_count; wire++)
            accumulate_wire_counters(self, point, wire, larger_value_count, alphabet_counters);
}

static sortlab_status run_units(sl_task *task, uint64_t first_unit, uint64_t unit_count,
                                uint64_t *sums, sortlab_error *error) {
    assert(first_unit + unit_count <= task->unit_count);
    pair_sums_state *self = task->state;
    for (uint64_t unit = first_unit; unit < first_unit + unit_count; unit++) {
        const sl_evaluation_point *point = &self->points.items[unit];
        if (point->step ==
            0) /* The lattice starts after step 1; add_initial_totals covers step 0. */
            continue;
        SL_TRY(advance_to_point(self, point, error));
        memset(self->partner_masks, 0, sizeof self->partner_masks);
        const size_t layer_index = get_next_layer(self, point);
        for (size_t i = 0;
             layer_index != SIZE_MAX && i < task->job->network->layers[layer_index].size; i++) {
            const sortlab_comparator comparator =
                task->job->network->layers[layer_index].comparators[i];
            self->partner_masks[comparator.min] = UINT64_C(1) << comparator.max;
        }
        sl_uint128 alphabet_counters[SL_MAX_WORD_WIRES][MAX_COUNTER_COUNT] = {0};
        if (task->job->letters)
            accumulate_alphabet_counters(self, point, alphabet_counters);
        else
            accumulate_permutation_counters(self, point, alphabet_counters[0]);
        uint64_t *sum_word = sums + unit * get_alphabet_count(self) * self->counter_count * 2;
        for (size_t alphabet_index = 0; alphabet_index < get_alphabet_count(self); alphabet_index++)
            for (size_t i = 0; i < self->counter_count; i++) {
                *sum_word++ += (uint64_t)alphabet_counters[alphabet_index][i];
                *sum_word++ += (uint64_t)(alphabet_counters[alphabet_index][i] >> 64);
            }
    }
    return SORTLAB_OK;
}

/* Sets `result` to counter `index` of an evaluation point, for the job's alphabet size.
 * `alphabet_sums` is scratch. */
static void read_counter(const sl_task *task, const uint64_t *sums, size_t point_index,
                         size_t index, mpz_t result, sl_bigint_array alphabet_sums) {
    const pair_sums_state *self = task->state;
    mpz_set_ui(alphabet_sums.values[0], 0);
    for (size_t i = 0; i < get_alphabet_count(self); i++)
        mpz_import(
            alphabet_sums.values[i + 1], 2, -1, sizeof *sums, 0, 0,
            sums +
                ((point_index * get_alphabet_count(self) + i) * self->counter_count + index) * 2);
    if (task->job->letters == self->max_alphabet_size)
        mpz_set(result, alphabet_sums.values[1]);
    else
        sl_extrapolate_polynomial(result, alphabet_sums, task->job->letters);
}

static void accumulate_exchanges(const sl_task *task, const uint64_t *sums, size_t point_index,
                                 sl_bigint_array exchanges, sl_bigint_array alphabet_sums) {
    const pair_sums_state *self = task->state;
    const sortlab_layer *layers = task->job->network->layers;
    const size_t layer_index = get_next_layer(self, &self->points.items[point_index]);
    if (layer_index == SIZE_MAX)
        return;
    mpz_t *layer_totals = exchanges.values;
    for (size_t layer = 0; layer < layer_index; layer++)
        layer_totals += layers[layer].size;
    mpz_t exchange_count;
    mpz_init(exchange_count);
    for (size_t i = 0; i < layers[layer_index].size; i++) {
        read_counter(task, sums, point_index,
                     EXCHANGES_OFFSET + layers[layer_index].comparators[i].min, exchange_count,
                     alphabet_sums);
        (self->points.items[point_index].branch.is_subtracted ? mpz_sub : mpz_add)(
            layer_totals[i], layer_totals[i], exchange_count);
    }
    mpz_clear(exchange_count);
}

/* Adds the inversions at step 0 and the exchanges of step 1. By symmetry, two wires are inverted in
 * half of the inputs in which their values differ. */
static void add_initial_totals(const sortlab_steps_job *job, sl_totals *totals) {
    const sortlab_network *network = job->network;
    mpz_t inverted_input_count;
    mpz_init(inverted_input_count);
    sl_count_inputs(inverted_input_count, network->wires, job->letters);
    if (job->letters) {
        mpz_divexact_ui(inverted_input_count, inverted_input_count, job->letters);
        mpz_mul_ui(inverted_input_count, inverted_input_count, job->letters - 1);
    }
    mpz_fdiv_q_2exp(inverted_input_count, inverted_input_count, 1);
    mpz_mul_ui(totals->inversions.values[0], inverted_input_count,
               network->wires * (network->wires - 1) / 2);
    for (size_t i = 0; network->depth && i < network->layers[0].size; i++)
        mpz_add(totals->exchanges.values[i], totals->exchanges.values[i], inverted_input_count);
    mpz_clear(inverted_input_count);
}

static sortlab_status compute_totals(const sl_task *task, const uint64_t *sums, sl_totals *totals,
                                     sortlab_error *error) {
    const pair_sums_state *self = task->state;
    SL_TRY(sl_bigint_array_init(&totals->exchanges, task->job->network->size, error));
    sl_bigint_array point_sums = {0}, alphabet_sums = {0};
    sortlab_status status = sl_bigint_array_init(&point_sums, self->points.count, error);
    if (status == SORTLAB_OK)
        status = sl_bigint_array_init(&alphabet_sums, get_alphabet_count(self) + 1, error);
    if (status == SORTLAB_OK) {
        for (size_t point_index = 0; point_index < self->points.count; point_index++) {
            read_counter(task, sums, point_index, INVERSIONS_INDEX, point_sums.values[point_index],
                         alphabet_sums);
            accumulate_exchanges(task, sums, point_index, totals->exchanges, alphabet_sums);
        }
        status = sl_combine_branch_sums(self->points, point_sums, &totals->inversions, error);
    }
    if (status == SORTLAB_OK) {
        if (task->job->network->depth == 0)
            mpz_clear(totals->inversions.values[--totals->inversions.count]);
        add_initial_totals(task->job, totals);
    }
    sl_bigint_array_free(&point_sums);
    sl_bigint_array_free(&alphabet_sums);
    return status;
}

static void close_task(sl_task *task) {
    pair_sums_state *self = task->state;
    if (!self)
        return;
    sl_workspace_close(&self->workspace);
    free(self->points.items);
    free(self->prefix_counts);
    free(self->suffix_counts);
    free(self->scratch);
    free(self->inputs);
    free(self->states);
    free(self);
}

const sl_engine_ops sl_pair_sums_engine = {"pair sums", estimate_cost,  open_task,
                                           run_units,   compute_totals, close_task};
