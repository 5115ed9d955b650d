/* CUB's segmented sorts. A transform iterator computes the row offsets, so they need no memory. */
#include "compare/harness/versions.hpp"
#include "compare/rows/payload.h"
#include "compare/rows/rows.h"
#include "gpu/runtime/device.h"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace {

struct row_offset_functor {
    int row_length;
    __host__ __device__ int operator()(int row) const { return row * row_length; }
};

/* If trial->scratch is NULL, only sets the trial's scratch sizes, so sort_rows also serves as
 * plan_trial. */
template <typename Value, bool USE_RADIX_SORT> cudaError_t sort_values(sl_trial *trial) {
    const sl_record_layout &layout = trial->workload->layout;
    const auto row_offsets = thrust::make_transform_iterator(
        thrust::counting_iterator<int>(0), row_offset_functor{int(layout.row_length)});
    const auto *in = reinterpret_cast<const Value *>(trial->in);
    auto *out = reinterpret_cast<Value *>(trial->out),
         *keys = reinterpret_cast<Value *>(trial->scratch);
    const int count = int(trial->count), row_count = int(sl_get_trial_row_count(trial));
    const size_t keys_size = sl_get_row_keys_size(trial);
    char *scratch = trial->scratch ? trial->scratch + 2 * keys_size : nullptr;
    size_t temp_storage_bytes = scratch ? trial->scratch_size - 2 * keys_size : 0;
    cudaError_t cuda_error = cudaSuccess;
    if constexpr (USE_RADIX_SORT)
        cuda_error = cub::DeviceSegmentedRadixSort::SortKeys(
            scratch, temp_storage_bytes, in, out, count, row_count, row_offsets, row_offsets + 1, 0,
            int(sl_max(sl_get_bit_length(layout.bucket_map.last_index), 1)));
    else if (keys_size)
        cuda_error = cub::DeviceSegmentedSort::SortPairs(
            scratch, temp_storage_bytes, keys, keys ? keys + keys_size / sizeof(Value) : nullptr,
            in, out, count, row_count, row_offsets, row_offsets + 1);
    else
        cuda_error = cub::DeviceSegmentedSort::SortKeys(scratch, temp_storage_bytes, in, out, count,
                                                        row_count, row_offsets, row_offsets + 1);
    trial->harness_scratch_size = 2 * keys_size;
    trial->scratch_size = 2 * keys_size + temp_storage_bytes;
    return cuda_error;
}

template <bool USE_RADIX_SORT> sortlab_status sort_rows(sl_trial *trial, sortlab_error *error) {
    if (USE_RADIX_SORT)
        SL_TRY(sl_reject_payload(trial, error));
    const bool is_64_bit = trial->workload->layout.size == sizeof(int64_t);
    return sl_convert_cuda_error(is_64_bit ? sort_values<int64_t, USE_RADIX_SORT>(trial)
                                           : sort_values<int32_t, USE_RADIX_SORT>(trial),
                                 "sorting with CUB", error);
}

} // namespace

SL_DEFINE_SORTER(sl_cub_segmented) = {sort_rows<false>, sort_rows<false>, SL_CUB_VERSION,
                                      sl_copy_row_keys_to_gpu};
SL_DEFINE_SORTER(sl_cub_segmented_radix) = {sort_rows<true>, sort_rows<true>, SL_CUB_VERSION};
