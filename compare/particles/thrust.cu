/* thrust::sort with a comparator: sections 4.7, 4.10 and 4.11. */
#include "compare/harness/versions.hpp"
#include "compare/particles/bins_gpu.cuh"
#include "compare/particles/record.hpp"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <vector>

namespace {

/* Requires key_offset == 0: indexing by a run-time offset would move the records from registers to
 * local memory. */
struct first_word_less {
    sl_key_reader key_reader;
    template <typename Record> __device__ bool operator()(const Record &a, const Record &b) const {
        return sl_map_word_to_bucket_index(key_reader, uint32_t(a.words[0])) <
               sl_map_word_to_bucket_index(key_reader, uint32_t(b.words[0]));
    }
};

/* Serves Thrust's single temporary allocation from the scratch, avoiding a cudaMalloc per sort. */
struct scratch_allocator {
    using value_type = char;
    char *memory;
    size_t size;
    char *allocate(std::ptrdiff_t bytes) const {
        if (size_t(bytes) > size)
            throw std::bad_alloc();
        return memory;
    }
    void deallocate(char * /*memory*/, size_t /*bytes*/) const {}
};

/* The size of the merge sort's alternate buffer and partition array. */
size_t get_merge_scratch_bytes(const sl_trial *trial, uint64_t count) {
    return sl_round_up(count * (trial->workload->layout.size + 1) + 4096, 256);
}

sortlab_status validate_trial(const sl_trial *trial, sortlab_error *error) {
    SL_TRY(sl::validate_record_size(trial, error));
    if (trial->workload->layout.key_offset != 0)
        return SL_REJECT_TRIAL(error, "needs the key at the start of the record");
    return sl_validate_key_layout(trial, SL_GPU, error);
}

sortlab_status sort_on_gpu(const sl_trial *trial, char *bytes, uint64_t count,
                           scratch_allocator allocator, sortlab_error *error) {
    return sl::catch_exceptions(error, [&] {
        sl::visit_records(trial, bytes, [&](auto *records) {
            thrust::sort(thrust::cuda::par(allocator), records, records + count,
                         first_word_less{sl_get_key_reader(trial)});
        });
    });
}

sortlab_status plan_device_sort(sl_trial *trial, sortlab_error *error) {
    trial->scratch_size = get_merge_scratch_bytes(trial, trial->count);
    return validate_trial(trial, error);
}

sortlab_status run_device_sort(sl_trial *trial, sortlab_error *error) {
    return sort_on_gpu(trial, trial->out, trial->count, {trial->scratch, trial->scratch_size},
                       error);
}

size_t get_bin_merge_scratch_bytes(const sl_trial *trial) {
    return get_merge_scratch_bytes(trial, trial->workload->count / trial->bin_count + 1);
}

sortlab_status plan_device_bin_sort(sl_trial *trial, sortlab_error *error) {
    SL_TRY(validate_trial(trial, error));
    SL_TRY(sl_plan_gpu_bins(trial, SL_BINS_INPUT_COPY, error));
    trial->scratch_size =
        sl_round_up(trial->scratch_size, 256) + get_bin_merge_scratch_bytes(trial);
    return SORTLAB_OK;
}

sortlab_status copy_key_runs(sl_bins bins, sortlab_error *error) {
    std::vector<uint32_t> run_offsets;
    SL_TRY(
        sl::catch_exceptions(error, [&] { run_offsets.resize(sl_get_bin_counter_count(&bins)); }));
    SL_TRY(sl_gpu_copy(run_offsets.data(), bins.counters,
                       run_offsets.size() * sizeof run_offsets[0], error));
    bins.counters = run_offsets.data();
    for (uint32_t bin = 0, input_index = 0; bin < bins.bin_count; bin++)
        for (uint32_t key = 0; key < bins.key_count; key++) {
            const sl_key_run run = sl_get_key_run(&bins, key, bin);
            if (run.count)
                SL_CUDA_TRY(cudaMemcpyAsync(sl_get_run_destination(&bins, key, run),
                                            sl_get_bin_record(&bins, input_index),
                                            size_t(run.count) * bins.record_size,
                                            cudaMemcpyDeviceToDevice),
                            "copying a run", error);
            input_index += run.count;
        }
    return SORTLAB_OK;
}

sortlab_status run_device_bin_sort(sl_trial *trial, sortlab_error *error) {
    const sl_bins bins = sl_get_bins(trial, SL_BINS_INPUT_COPY);
    const size_t merge_scratch_bytes = get_bin_merge_scratch_bytes(trial);
    const scratch_allocator allocator = {trial->scratch + trial->scratch_size - merge_scratch_bytes,
                                         merge_scratch_bytes};
    for (uint32_t bin = 0; bin < bins.bin_count; bin++) {
        const uint32_t start = sl_get_bin_start(&bins, bin);
        SL_TRY(sort_on_gpu(trial, sl_get_bin_record(&bins, start),
                           sl_get_bin_start(&bins, bin + 1) - start, allocator, error));
    }
    SL_TRY(sl_compute_bin_histograms_on_gpu(bins, error));
    SL_TRY(sl_scan_bin_counters_on_gpu(trial, bins, error));
    return copy_key_runs(bins, error);
}

sortlab_status plan_host_bin_sort(sl_trial *trial, sortlab_error *error) {
    SL_TRY(sl::validate_record_size(trial, error));
    return sl_plan_bins(trial, SL_CPU, SL_BINS_INPUT_COPY, error);
}

sortlab_status sort_bin_on_host(const sl_trial *trial, char *bytes, uint32_t count) {
    return sl::catch_exceptions(nullptr, [&] {
        sl::visit_records(trial, bytes, [&](auto *records) {
            thrust::sort(thrust::host, records, records + count,
                         sl::key_less{sl_get_key_reader(trial)});
        });
    });
}

sortlab_status run_host_bin_sort(sl_trial *trial, sortlab_error *error) {
    return sl_sort_and_merge_bins(trial, sort_bin_on_host, nullptr, error);
}

} // namespace

SL_DEFINE_SORTER(sl_thrust_sort) = {plan_device_sort, run_device_sort, SL_THRUST_VERSION};
SL_DEFINE_SORTER(sl_bins_thrust) = {plan_device_bin_sort, run_device_bin_sort, SL_THRUST_VERSION,
                                    sl_copy_input_on_gpu};
SL_DEFINE_SORTER(sl_bins_thrust_host) = {plan_host_bin_sort, run_host_bin_sort, SL_THRUST_VERSION,
                                         sl_copy_input_on_cpu};
