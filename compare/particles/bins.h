/* The steps shared by Galyuzov's binned sorters, for the CPU and the GPU. The input is divided into
 * contiguous bins, and each bin gets a histogram of its keys. An exclusive scan of the histograms
 * gives the output offset of each run: the records of one key in one bin.
 *
 * Section numbers in this directory refer to A. A. Galyuzov, Numerical Methods and Programming 27
 * (3), 2026. */
#pragma once

#include "compare/particles/key_reader.h"

typedef struct sl_bins {
    char *records, *out;
    uint32_t record_count, record_size, bin_count, key_count;
    sl_key_reader key_reader;
    /* Counter [key][bin] is at index key * key_stride + bin * bin_stride. After the scan it holds
     * the run's output offset, and one extra counter holds the total. */
    uint32_t *counters;
    size_t key_stride, bin_stride;
    uint32_t *indices;   /* Old TPT3: the index lists of the partitioning step. */
    char *bucket_arrays; /* Old TPT3: one array of record_count records per key. */
} sl_bins;

/* `buffer_flags`: the scratch arrays needed besides the counters, and the counter layout. */
enum {
    SL_BINS_INPUT_COPY = 1, /* A copy of the input, for a sorter that reorders each bin. */
    SL_BINS_INDICES = 2,
    SL_BINS_BUCKET_ARRAYS = 4, /* The sorter is in place: `records` is trial->out. */
    /* Counters are laid out [bin][key], and padded to prevent false sharing between bins. */
    SL_BINS_PADDED = 8
};

/* Sets trial->scratch_size, or rejects an unsupported workload. */
SL_EXTERN sortlab_status sl_plan_bins(sl_trial *trial, sl_device device, unsigned buffer_flags,
                                      sortlab_error *error);
SL_EXTERN sl_bins sl_get_bins(const sl_trial *trial, unsigned buffer_flags);

/* prepare_trial callbacks that initialize the SL_BINS_INPUT_COPY array. */
SL_EXTERN sl_trial_callback sl_copy_input_on_cpu;
SL_EXTERN sl_trial_callback sl_copy_input_on_gpu;

typedef sortlab_status sl_bin_sorter(const sl_trial *trial, char *records, uint32_t count);
typedef void sl_bin_task(void *context, uint32_t bin);
typedef sortlab_status sl_bin_loop(uint32_t bin_count, sl_bin_task *run_task, void *context,
                                   sortlab_error *error);

/* Sections 4.8, 4.9 and 4.11: sorts each bin with `sort_bin`, then copies its runs to the output.
 * `for_each_bin` runs a task for every bin in parallel; NULL selects an OpenMP loop. */
SL_EXTERN sortlab_status sl_sort_and_merge_bins(const sl_trial *trial, sl_bin_sorter *sort_bin,
                                                sl_bin_loop *for_each_bin, sortlab_error *error);

SL_INLINE uint32_t sl_get_bin_start(const sl_bins *bins, uint32_t bin) {
    return (uint32_t)sl_get_part_start(bins->record_count, bins->bin_count, bin);
}

SL_INLINE char *sl_get_bin_record(const sl_bins *bins, uint32_t index) {
    return bins->records + (size_t)index * bins->record_size;
}

SL_INLINE uint32_t *sl_get_bin_counter(const sl_bins *bins, uint32_t key, uint32_t bin) {
    return bins->counters + key * bins->key_stride + bin * bins->bin_stride;
}

SL_INLINE void sl_compute_bin_histogram(const sl_bins *bins, uint32_t bin) {
    for (uint32_t i = sl_get_bin_start(bins, bin), end = sl_get_bin_start(bins, bin + 1); i < end;
         i++)
        ++*sl_get_bin_counter(
            bins, sl_read_bucket_index(bins->key_reader, sl_get_bin_record(bins, i)), bin);
}

/* The length of bins->counters, including the padding and the total. */
SL_INLINE size_t sl_get_bin_counter_count(const sl_bins *bins) {
    return sl_max(bins->key_count * bins->key_stride, bins->bin_count * bins->bin_stride) + 1;
}

SL_INLINE void sl_scan_bin_counters(const sl_bins *bins) {
    uint32_t offset = 0;
    for (uint32_t key = 0; key < bins->key_count; key++)
        for (uint32_t bin = 0; bin < bins->bin_count; bin++) {
            uint32_t *counter = sl_get_bin_counter(bins, key, bin);
            const uint32_t count = *counter;
            *counter = offset;
            offset += count;
        }
    bins->counters[sl_get_bin_counter_count(bins) - 1] = offset;
}

/* Device code copies words: GPU records are 4-byte aligned, and 8-byte aligned if record_size is a
 * multiple of 8. */
SL_INLINE void sl_copy_bin_records(const sl_bins *bins, char *destination, const char *source,
                                   uint32_t count) {
    const size_t bytes = (size_t)count * bins->record_size;
#ifdef __CUDA_ARCH__
    if (bins->record_size % 8 == 0)
        for (size_t i = 0; i < bytes / 8; i++)
            ((uint64_t *)destination)[i] = ((const uint64_t *)source)[i];
    else
        for (size_t i = 0; i < bytes / 4; i++)
            ((uint32_t *)destination)[i] = ((const uint32_t *)source)[i];
#else
    memcpy(destination, source, bytes);
#endif
}

/* The output range of the records of one key in one bin. */
typedef struct sl_key_run {
    uint32_t offset, count;
} sl_key_run;

/* Requires scanned counters in the [key][bin] layout. */
SL_INLINE sl_key_run sl_get_key_run(const sl_bins *bins, uint32_t key, uint32_t bin) {
    const uint32_t *counter = sl_get_bin_counter(bins, key, bin);
    const sl_key_run run = {counter[0], counter[1] - counter[0]};
    return run;
}

/* Returns the run's address in its key's bucket array, or in bins->out if there are no bucket
 * arrays. */
SL_INLINE char *sl_get_run_destination(const sl_bins *bins, uint32_t key, sl_key_run run) {
    if (!bins->bucket_arrays)
        return bins->out + (size_t)run.offset * bins->record_size;
    const size_t index =
        (size_t)key * bins->record_count + run.offset - *sl_get_bin_counter(bins, key, 0);
    return bins->bucket_arrays + index * bins->record_size;
}

SL_INLINE void sl_copy_key_runs(const sl_bins *bins, uint32_t bin) {
    for (uint32_t key = 0, input_index = sl_get_bin_start(bins, bin); key < bins->key_count;
         key++) {
        const sl_key_run run = sl_get_key_run(bins, key, bin);
        sl_copy_bin_records(bins, sl_get_run_destination(bins, key, run),
                            sl_get_bin_record(bins, input_index), run.count);
        input_index += run.count;
    }
}

/* Copies the runs of `bin` from the bucket arrays to their sorted offsets in bins->records. */
SL_INLINE void sl_copy_key_runs_back(const sl_bins *bins, uint32_t bin) {
    for (uint32_t key = 0; key < bins->key_count; key++) {
        const sl_key_run run = sl_get_key_run(bins, key, bin);
        sl_copy_bin_records(bins, sl_get_bin_record(bins, run.offset),
                            sl_get_run_destination(bins, key, run), run.count);
    }
}
