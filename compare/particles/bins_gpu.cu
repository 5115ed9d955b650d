/* The GPU histogram and scan over bins, and section 4.6, which adds a scatter to them. */
#include "compare/particles/bins_gpu.cuh"

#include "compare/harness/versions.hpp"
#include "compare/particles/record.hpp"

#include <cub/device/device_scan.cuh>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

namespace {

struct compute_bin_histogram {
    sl_bins bins;
    __device__ void operator()(uint32_t bin) const { sl_compute_bin_histogram(&bins, bin); }
};

struct scatter_bin {
    sl_bins bins;
    __device__ void operator()(uint32_t bin) const {
        for (uint32_t i = sl_get_bin_start(&bins, bin), end = sl_get_bin_start(&bins, bin + 1);
             i < end; i++) {
            const char *record = sl_get_bin_record(&bins, i);
            const size_t output_index =
                (*sl_get_bin_counter(&bins, sl_read_bucket_index(bins.key_reader, record), bin))++;
            sl_copy_bin_records(&bins, bins.out + output_index * bins.record_size, record, 1);
        }
    }
};

template <typename Task> sortlab_status for_each_bin(const sl_bins &bins, sortlab_error *error) {
    return sl::catch_exceptions(error, [&] {
        thrust::for_each_n(thrust::device, thrust::counting_iterator<uint32_t>(0), bins.bin_count,
                           Task{bins});
    });
}

/* Sets `temp_storage_bytes`, and scans unless trial->scratch is NULL. CUB's temporary storage is at
 * the end of trial->scratch. */
cudaError_t scan_counters(const sl_trial *trial, const sl_bins &bins, size_t *temp_storage_bytes) {
    const int counter_count = int(sl_get_bin_counter_count(&bins));
    const cudaError_t cuda_error = cub::DeviceScan::ExclusiveSum(
        nullptr, *temp_storage_bytes, bins.counters, bins.counters, counter_count);
    if (cuda_error != cudaSuccess || !trial->scratch)
        return cuda_error;
    return cub::DeviceScan::ExclusiveSum(trial->scratch + trial->scratch_size - *temp_storage_bytes,
                                         *temp_storage_bytes, bins.counters, bins.counters,
                                         counter_count);
}

sortlab_status plan_tpt3(sl_trial *trial, sortlab_error *error) {
    return sl_plan_gpu_bins(trial, 0, error);
}

sortlab_status run_tpt3(sl_trial *trial, sortlab_error *error) {
    const sl_bins bins = sl_get_bins(trial, 0);
    SL_TRY(sl_compute_bin_histograms_on_gpu(bins, error));
    SL_TRY(sl_scan_bin_counters_on_gpu(trial, bins, error));
    return for_each_bin<scatter_bin>(bins, error);
}

} // namespace

sortlab_status sl_plan_gpu_bins(sl_trial *trial, unsigned buffer_flags, sortlab_error *error) {
    SL_TRY(sl_plan_bins(trial, SL_GPU, buffer_flags, error));
    size_t temp_storage_bytes = 0;
    SL_CUDA_TRY(scan_counters(trial, sl_get_bins(trial, buffer_flags), &temp_storage_bytes),
                "planning a scan", error);
    trial->scratch_size += temp_storage_bytes;
    return SORTLAB_OK;
}

sortlab_status sl_compute_bin_histograms_on_gpu(const sl_bins &bins, sortlab_error *error) {
    SL_CUDA_TRY(
        cudaMemsetAsync(bins.counters, 0, sl_get_bin_counter_count(&bins) * sizeof *bins.counters),
        "clearing the counters", error);
    return for_each_bin<compute_bin_histogram>(bins, error);
}

sortlab_status sl_scan_bin_counters_on_gpu(const sl_trial *trial, const sl_bins &bins,
                                           sortlab_error *error) {
    size_t temp_storage_bytes = 0;
    return sl_convert_cuda_error(scan_counters(trial, bins, &temp_storage_bytes),
                                 "adding up the counters", error);
}

SL_DEFINE_SORTER(sl_tpt3_thrust) = {plan_tpt3, run_tpt3, SL_THRUST_VERSION};
