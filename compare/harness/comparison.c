/* The benchmark loop. Each sorter is planned, screened with pilot runs on prefixes of the input,
 * warmed up once, and then timed in interleaved rounds. Every full-size output is verified. */
#include "compare/harness/comparison.h"

#include "compare/harness/result_json.h"
#include "compare/harness/runner.h"
#include "compare/harness/sorter_entry.h"
#include "support/random.h"
#include "support/units.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const sl_runner_ops *const runner_ops[SL_DEVICE_COUNT] = {&sl_cpu_runner_ops,
                                                                 &sl_gpu_runner_ops};

/* The target total duration of one sorter's timed runs when options->run_count is 0. A warm-up run
 * longer than this also counts as a sample, because its pilot runs were a sufficient warm-up. */
static const double DEFAULT_TIME_BUDGET_MS = 500;

typedef struct benchmark_run {
    const sl_comparison_options *options;
    sl_workload *workload;
    sl_sorter_entry *entries;
    size_t entry_count;
    sl_runner runners[SL_DEVICE_COUNT];
    bool is_device_used[SL_DEVICE_COUNT];
    double completed_ms, total_ms;
} benchmark_run;

#define FOR_EACH_ENTRY(entry, benchmark)                                                           \
    for (sl_sorter_entry * (entry) = (benchmark)->entries;                                         \
         (entry) < (benchmark)->entries + (benchmark)->entry_count; (entry)++)

static bool is_entry_active(const sl_sorter_entry *entry) {
    return !entry->is_skipped && !entry->verification_error;
}

static bool create_entries(benchmark_run *benchmark) {
    const sl_comparison_options *options = benchmark->options;
    const size_t variant_count = sl_max(options->bin_variant_count, 1);
    benchmark->entries =
        calloc(options->sorter_count * variant_count + 1, sizeof *benchmark->entries);
    /* Limit the default bin count so that there is at most one counter per record. */
    const uint64_t key_count =
        sl_min(benchmark->workload->layout.bucket_map.last_index, UINT32_MAX) + 1;
    const uint64_t max_bin_count = sl_max(benchmark->workload->count / key_count, 1);
    for (size_t i = 0; benchmark->entries && i < options->sorter_count; i++) {
        const sl_sorter *sorter = options->sorters[i];
        for (size_t variant = 0; variant < (sorter->default_bin_count ? variant_count : 1);
             variant++) {
            const uint64_t default_bin_count = sorter->default_bin_count == SL_ONE_BIN_PER_THREAD
                                                   ? (uint64_t)omp_get_max_threads()
                                                   : sorter->default_bin_count;
            const uint64_t bin_count = default_bin_count && options->bin_variant_count
                                           ? options->bin_counts[variant]
                                           : sl_min(default_bin_count, max_bin_count);
            benchmark->entries[benchmark->entry_count++] =
                (sl_sorter_entry){.sorter = sorter,
                                  .trial = {.workload = benchmark->workload,
                                            .count = benchmark->workload->count,
                                            .bin_count = (uint32_t)bin_count,
                                            .stream_count = options->stream_count}};
        }
    }
    return benchmark->entries;
}

/* On failure, `error` holds the reason for skipping the entry. */
static sortlab_status plan_entry(sl_sorter_entry *entry, uint64_t available_bytes,
                                 sortlab_error *error) {
    const sl_sorter *sorter = entry->sorter;
    sl_trial *trial = &entry->trial;
    if (!sorter->ops)
        return SL_REJECT_TRIAL(error, "not built: needs %s",
                               sorter->build_dependency ? sorter->build_dependency : "CUDA");
    if (sorter->traits & SL_SEPARATE_KEYS && !trial->workload->bucket_indices)
        return SL_REJECT_TRIAL(error, "needs keys that span at most 32 bits");
    if (sorter->ops->plan_trial)
        SL_TRY(sorter->ops->plan_trial(trial, error));
    entry->is_planned = true;
    const size_t bytes = sl_get_workload_bytes(trial->workload);
    const size_t input_bytes =
        sorter->device == SL_GPU ? bytes + trial->count * sizeof *trial->bucket_indices : 0;
    const size_t required_bytes = input_bytes + bytes + trial->scratch_size + trial->allocated_size;
    if (required_bytes > available_bytes)
        return SL_REJECT_TRIAL(error, "would need %s of memory, and %s is free",
                               sl_format_bytes((double)required_bytes).text,
                               sl_format_bytes((double)available_bytes).text);
    return SORTLAB_OK;
}

/* Plans every entry on `device`, then allocates one scratch buffer for the largest request. */
static sortlab_status open_device(benchmark_run *benchmark, sl_device device,
                                  sortlab_error *error) {
    bool is_device_queried = false, is_device_available = false;
    uint64_t available_bytes = 0;
    size_t scratch_size = 0;
    sortlab_error device_error;
    FOR_EACH_ENTRY(entry, benchmark) {
        if (entry->sorter->device != device)
            continue;
        if (!is_device_queried)
            is_device_available = runner_ops[device]->get_available_bytes(
                                      &available_bytes, &device_error) == SORTLAB_OK;
        is_device_queried = true;
        if (!is_device_available)
            entry->skip_reason = device_error;
        entry->is_skipped = !is_device_available ||
                            plan_entry(entry, available_bytes, &entry->skip_reason) != SORTLAB_OK;
        if (entry->is_skipped)
            continue;
        benchmark->is_device_used[device] = true;
        scratch_size = sl_max(scratch_size, entry->trial.scratch_size);
    }
    if (!benchmark->is_device_used[device])
        return SORTLAB_OK;
    /* A sorter's allocated_size is needed in addition to the shared scratch. */
    const size_t resident_bytes = sl_get_workload_bytes(benchmark->workload) + scratch_size;
    FOR_EACH_ENTRY(entry, benchmark)
        if (entry->sorter->device == device && !entry->is_skipped &&
            resident_bytes + entry->trial.allocated_size > available_bytes) {
            entry->is_skipped = true;
            sl_set_error_message(&entry->skip_reason,
                                 "needs more memory than the other sorters leave");
        }
    sl_runner *runner = &benchmark->runners[device];
    *runner = (sl_runner){.workload = benchmark->workload,
                          .includes_transfers = benchmark->options->includes_transfers};
    SL_TRY(runner_ops[device]->open_runner(runner, scratch_size, error));
    return runner_ops[device]->load_input(runner, error);
}

static sortlab_status time_single_run(benchmark_run *benchmark, sl_sorter_entry *entry,
                                      uint64_t count, double *elapsed_ms, sortlab_error *error) {
    sl_runner *runner = &benchmark->runners[entry->sorter->device];
    sl_trial trial = entry->trial;
    trial.count = count;
    trial.in = runner->in;
    trial.out = runner->out;
    trial.bucket_indices = runner->bucket_indices;
    trial.scratch = runner->scratch;
    return runner_ops[entry->sorter->device]->time_sorter(runner, entry->sorter, &trial, elapsed_ms,
                                                          error);
}

/* A sorter's failure marks its entry as skipped, and does not fail the comparison. */
static sortlab_status run_and_verify_sorter(benchmark_run *benchmark, sl_sorter_entry *entry,
                                            double *elapsed_ms, sortlab_error *error) {
    const sl_workload *workload = benchmark->workload;
    const sl_device device = entry->sorter->device;
    entry->is_skipped = time_single_run(benchmark, entry, workload->count, elapsed_ms,
                                        &entry->skip_reason) != SORTLAB_OK;
    if (entry->is_skipped)
        return SORTLAB_OK;
    sl_fingerprint actual;
    SL_TRY(runner_ops[device]->compute_fingerprint(&benchmark->runners[device], &actual, error));
    if (actual.multiset_hash != workload->expected.multiset_hash)
        entry->verification_error = "records were lost or changed";
    else if (actual.descent_count !=
             (entry->sorter->traits & SL_COPY_BASELINE ? workload->expected.descent_count : 0))
        entry->verification_error = "the output is out of order";
    const bool is_key_only = workload->layout.size == workload->layout.bucket_map.key_size;
    entry->is_unstable |= !is_key_only && actual.sequence_hash != workload->expected.sequence_hash;
    return SORTLAB_OK;
}

static void skip_entry_if_too_slow(const benchmark_run *benchmark, sl_sorter_entry *entry,
                                   double run_ms) {
    const unsigned run_count =
        benchmark->options->run_count ? benchmark->options->run_count : SL_MIN_RUNS;
    if (run_count * run_ms <= 1e3 * benchmark->options->time_limit_seconds)
        return;
    entry->is_skipped = true;
    sl_set_error_message(&entry->skip_reason,
                         "%u runs would take at least %s, past the budget of %s (--seconds)",
                         run_count, sl_format_seconds(run_count * run_ms / 1e3).text,
                         sl_format_seconds(benchmark->options->time_limit_seconds).text);
}

/* Times the sorter on geometrically growing prefixes of the input, to skip one that would exceed
 * the time limit (such as a quadratic case) before it runs on the whole input. */
static void run_pilot_trials(benchmark_run *benchmark, sl_sorter_entry *entry) {
    enum { MIN_PILOT_COUNT = 4096, GROWTH_FACTOR = 4, MIN_SIGNIFICANT_MS = 100 };
    const uint64_t count = benchmark->workload->count,
                   row_length = sl_max(benchmark->workload->layout.row_length, 1);
    unsigned shift = 0;
    while (count >> (shift + 2) >= sl_max(MIN_PILOT_COUNT, row_length))
        shift += 2;
    double previous_ms = 0;
    for (bool is_first_run = true, is_superlinear = false;
         is_entry_active(entry) && shift >= (is_superlinear ? 2 : 4); shift -= 2) {
        const uint64_t prefix_count = (count >> shift) / row_length * row_length;
        double elapsed_ms = 0;
        entry->is_skipped = time_single_run(benchmark, entry, prefix_count, &elapsed_ms,
                                            &entry->skip_reason) != SORTLAB_OK;
        /* Extrapolate from the difference between consecutive runs, which cancels the fixed
         * overhead, and only above MIN_SIGNIFICANT_MS, where noise is negligible. */
        const double slope =
            (elapsed_ms - previous_ms) / ((double)prefix_count * (1 - 1.0 / GROWTH_FACTOR));
        if (!is_first_run && !entry->is_skipped && elapsed_ms > MIN_SIGNIFICANT_MS)
            skip_entry_if_too_slow(benchmark, entry,
                                   elapsed_ms > 2 * previous_ms
                                       ? elapsed_ms + slope * (double)(count - prefix_count)
                                       : elapsed_ms);
        is_superlinear = elapsed_ms > 2 * GROWTH_FACTOR * previous_ms;
        previous_ms = elapsed_ms;
        is_first_run = false;
    }
}

static sortlab_status report_progress(const benchmark_run *benchmark, double fraction,
                                      sortlab_error *error) {
    const sortlab_progress *progress = &benchmark->options->progress;
    if (progress->report && !progress->report(progress->context, fraction))
        return SL_FAIL(error, SORTLAB_CANCELLED, "the comparison was cancelled");
    return SORTLAB_OK;
}

/* The fraction of the progress range that is assigned to the warm-up. */
static double get_warm_up_fraction(const benchmark_run *benchmark) {
    return 1.0 /
           (benchmark->options->run_count ? benchmark->options->run_count + 1 : SL_MIN_RUNS + 1);
}

static sortlab_status warm_up_entry(benchmark_run *benchmark, sl_sorter_entry *entry,
                                    sortlab_error *error) {
    const unsigned requested_run_count = benchmark->options->run_count;
    run_pilot_trials(benchmark, entry);
    if (is_entry_active(entry))
        SL_TRY(run_and_verify_sorter(benchmark, entry, &entry->estimated_ms, error));
    if (is_entry_active(entry))
        skip_entry_if_too_slow(benchmark, entry, entry->estimated_ms);
    if (!is_entry_active(entry))
        return SORTLAB_OK;
    const double runs_in_budget = DEFAULT_TIME_BUDGET_MS / entry->estimated_ms;
    entry->run_count = requested_run_count
                           ? requested_run_count
                           : (unsigned)fmax(fmin(runs_in_budget, SL_MAX_DEFAULT_RUNS), SL_MIN_RUNS);
    entry->samples_ms = calloc(entry->run_count, sizeof *entry->samples_ms);
    if (!entry->samples_ms)
        return SL_OUT_OF_MEMORY(error);
    if (runs_in_budget < 1)
        entry->samples_ms[entry->sample_count++] = entry->estimated_ms;
    benchmark->total_ms += entry->estimated_ms * (entry->run_count - entry->sample_count);
    return SORTLAB_OK;
}

static sortlab_status load_input_variant(benchmark_run *benchmark, unsigned variant,
                                         sortlab_error *error) {
    SL_TRY(sl_workload_fill(benchmark->workload, variant, error));
    for (sl_device device = 0; device < SL_DEVICE_COUNT; device++)
        if (benchmark->is_device_used[device])
            SL_TRY(runner_ops[device]->load_input(&benchmark->runners[device], error));
    return SORTLAB_OK;
}

/* Inside-out Fisher-Yates shuffle of the scheduled_entry pointers. */
static void shuffle_run_order(benchmark_run *benchmark, uint64_t seed) {
    for (size_t i = 0; i < benchmark->entry_count; i++) {
        sl_sorter_entry *other =
            &benchmark->entries[sl_scale_to_bound(sl_generate_random(seed, i), i + 1)];
        benchmark->entries[i].scheduled_entry = other->scheduled_entry;
        other->scheduled_entry = &benchmark->entries[i];
    }
}

/* Runs are interleaved so that a transient slowdown of the machine affects all sorters equally; an
 * entry with fewer runs than there are rounds spreads them evenly. The order is shuffled in each
 * round because a sorter inherits the cache state of its predecessor. */
static sortlab_status run_rounds(benchmark_run *benchmark, sortlab_error *error) {
    unsigned round_count = 0;
    FOR_EACH_ENTRY(entry, benchmark)
        round_count = (unsigned)sl_max(round_count, entry->run_count);
    for (unsigned round = 0; round < round_count; round++) {
        if (round > 0 && benchmark->workload->regenerates_each_round)
            SL_TRY(load_input_variant(benchmark, round, error));
        shuffle_run_order(benchmark, round);
        FOR_EACH_ENTRY(schedule_slot, benchmark) {
            sl_sorter_entry *entry = schedule_slot->scheduled_entry;
            if (!is_entry_active(entry) ||
                entry->sample_count * round_count > round * entry->run_count ||
                entry->sample_count == entry->run_count)
                continue;
            SL_TRY(run_and_verify_sorter(benchmark, entry,
                                         &entry->samples_ms[entry->sample_count++], error));
            benchmark->completed_ms += entry->estimated_ms;
            const double warm_up_fraction = get_warm_up_fraction(benchmark);
            SL_TRY(report_progress(benchmark,
                                   warm_up_fraction + (1 - warm_up_fraction) *
                                                          benchmark->completed_ms /
                                                          benchmark->total_ms,
                                   error));
        }
    }
    return SORTLAB_OK;
}

static sortlab_status run_benchmark(benchmark_run *benchmark, json_t *results,
                                    sortlab_error *error) {
    if (!create_entries(benchmark))
        return SL_OUT_OF_MEMORY(error);
    SL_TRY(sl_workload_fill(benchmark->workload, 0, error));
    for (sl_device device = 0; device < SL_DEVICE_COUNT; device++)
        SL_TRY(open_device(benchmark, device, error));
    FOR_EACH_ENTRY(entry, benchmark) {
        SL_TRY(warm_up_entry(benchmark, entry, error));
        const double entry_fraction =
            (double)(entry + 1 - benchmark->entries) / (double)benchmark->entry_count;
        SL_TRY(report_progress(benchmark, get_warm_up_fraction(benchmark) * entry_fraction, error));
    }
    SL_TRY(run_rounds(benchmark, error));
    FOR_EACH_ENTRY(entry, benchmark)
        json_array_append_new(results, sl_create_result_json(entry));
    return SORTLAB_OK;
}

size_t sl_estimate_comparison_bytes(const sl_workload *workload) {
    /* The input, plus the larger of two allocations that never coexist: the output with the
     * bucket indices, and the argsort that computes the expected stable order. */
    enum { ARGSORT_BYTES_PER_RECORD = 28 };
    const size_t record_size = workload->layout.size;
    return workload->count * ((workload->generate_records ? record_size : 0) +
                              sl_max(record_size + 4, ARGSORT_BYTES_PER_RECORD));
}

sortlab_status sl_run_comparison(const sl_comparison_options *options, sl_workload *workload,
                                 json_t *results, sortlab_error *error) {
    benchmark_run benchmark = {.options = options, .workload = workload};
    const sortlab_status status = run_benchmark(&benchmark, results, error);
    FOR_EACH_ENTRY(entry, &benchmark) {
        if (entry->is_planned && entry->sorter->ops->release_trial)
            entry->sorter->ops->release_trial(&entry->trial);
        free(entry->samples_ms);
    }
    for (sl_device device = 0; device < SL_DEVICE_COUNT; device++)
        if (benchmark.runners[device].workload)
            runner_ops[device]->close_runner(&benchmark.runners[device]);
    free(benchmark.entries);
    sl_workload_release(workload);
    return status;
}
