/* Scratch layout of the binned sorters, and the CPU driver that sorts bins and merges them. */
#include "compare/particles/bins.h"

#include "counting/copy.h"
#include "gpu/runtime/device.h"
#include "support/arena.h"
#include "support/memory.h"

#include <assert.h>

static sl_bins allocate_bin_arrays(const sl_trial *trial, unsigned buffer_flags, sl_arena *arena) {
    const sl_record_layout *layout = &trial->workload->layout;
    const size_t bytes = trial->count * layout->size;
    sl_bins bins = {.records = (char *)trial->in,
                    .out = trial->out,
                    .record_count = (uint32_t)trial->count,
                    .record_size = (uint32_t)layout->size,
                    .bin_count = trial->bin_count,
                    .key_count = (uint32_t)layout->bucket_map.last_index + 1,
                    .key_reader = sl_get_key_reader(trial),
                    .key_stride = trial->bin_count,
                    .bin_stride = 1};
    if (buffer_flags & SL_BINS_PADDED) {
        bins.key_stride = 1;
        bins.bin_stride =
            sl_round_up(bins.key_count, 2 * (size_t)SL_CACHE_LINE / sizeof *bins.counters);
    }
    if (buffer_flags & SL_BINS_INPUT_COPY)
        bins.records = sl_arena_allocate(arena, bytes);
    bins.counters = (uint32_t *)sl_arena_allocate(arena, sl_get_bin_counter_count(&bins) *
                                                             sizeof *bins.counters);
    if (buffer_flags & SL_BINS_INDICES)
        bins.indices = (uint32_t *)sl_arena_allocate(arena, trial->count * sizeof *bins.indices);
    if (buffer_flags & SL_BINS_BUCKET_ARRAYS) {
        bins.records = trial->out;
        bins.bucket_arrays = sl_arena_allocate(arena, bins.key_count * bytes);
    }
    return bins;
}

sortlab_status sl_plan_bins(sl_trial *trial, sl_device device, unsigned buffer_flags,
                            sortlab_error *error) {
    enum { MAX_BUCKET_ARRAYS = 64 };
    SL_TRY(sl_validate_key_layout(trial, device, error));
    const uint64_t key_count = trial->workload->layout.bucket_map.last_index + 1;
    if (key_count * trial->bin_count >= INT32_MAX)
        return SL_REJECT_TRIAL(error, "needs a counter for each key and bin, which is over 2^31");
    if (buffer_flags & SL_BINS_INDICES && key_count > MAX_BUCKET_ARRAYS)
        return SL_REJECT_TRIAL(error, "takes at most %d keys", MAX_BUCKET_ARRAYS);
    sl_arena arena = {0};
    allocate_bin_arrays(trial, buffer_flags, &arena);
    trial->scratch_size = sl_arena_get_size(&arena);
    /* The input copy only preserves the input for the other sorters, so it is excluded from the
     * reported memory use. */
    trial->harness_scratch_size =
        buffer_flags & SL_BINS_INPUT_COPY ? sl_get_workload_bytes(trial->workload) : 0;
    return SORTLAB_OK;
}

sl_bins sl_get_bins(const sl_trial *trial, unsigned buffer_flags) {
    return allocate_bin_arrays(trial, buffer_flags, &(sl_arena){.memory = trial->scratch});
}

sortlab_status sl_copy_input_on_cpu(sl_trial *trial, sortlab_error *error) {
    (void)error;
    const sl_bins bins = sl_get_bins(trial, SL_BINS_INPUT_COPY);
    sl_copy_in_parallel(bins.records, trial->in, trial->count * bins.record_size,
                        sl_create_thread_team(0));
    return SORTLAB_OK;
}

sortlab_status sl_copy_input_on_gpu(sl_trial *trial, sortlab_error *error) {
    const sl_bins bins = sl_get_bins(trial, SL_BINS_INPUT_COPY);
    return sl_gpu_copy(bins.records, trial->in, trial->count * bins.record_size, error);
}

typedef struct bin_sort_context {
    const sl_trial *trial;
    sl_bins bins;
    sl_bin_sorter *sort_bin;
    _Atomic bool out_of_memory;
} bin_sort_context;

static void sort_and_count_bin(void *context, uint32_t bin) {
    bin_sort_context *job = context;
    const sl_bins bins = job->bins;
    const uint32_t start = sl_get_bin_start(&bins, bin);
    if (job->sort_bin(job->trial, sl_get_bin_record(&bins, start),
                      sl_get_bin_start(&bins, bin + 1) - start) != SORTLAB_OK)
        job->out_of_memory = true;
    sl_compute_bin_histogram(&bins, bin);
}

static void copy_key_runs(void *context, uint32_t bin) {
    sl_copy_key_runs(&((const bin_sort_context *)context)->bins, bin);
}

static sortlab_status for_each_bin_with_openmp(uint32_t bin_count, sl_bin_task *run_task,
                                               void *context, sortlab_error *error) {
    (void)error;
#pragma omp parallel for
    for (uint32_t bin = 0; bin < bin_count; bin++)
        run_task(context, bin);
    return SORTLAB_OK;
}

sortlab_status sl_sort_and_merge_bins(const sl_trial *trial, sl_bin_sorter *sort_bin,
                                      sl_bin_loop *for_each_bin, sortlab_error *error) {
    bin_sort_context job = {trial, sl_get_bins(trial, SL_BINS_INPUT_COPY), sort_bin};
    assert(job.bins.counters);
    for_each_bin = for_each_bin ? for_each_bin : for_each_bin_with_openmp;
    memset(job.bins.counters, 0, sl_get_bin_counter_count(&job.bins) * sizeof *job.bins.counters);
    SL_TRY(for_each_bin(job.bins.bin_count, sort_and_count_bin, &job, error));
    if (job.out_of_memory)
        return SL_OUT_OF_MEMORY(error);
    sl_scan_bin_counters(&job.bins);
    return for_each_bin(job.bins.bin_count, copy_key_runs, &job, error);
}
