/* CUB's device radix sort, for the number workload. */
#include "compare/numbers/values.hpp"
#include "gpu/runtime/device.h"

#include <cub/device/device_radix_sort.cuh>

/* Also serves as plan_trial: if trial->scratch is NULL, CUB only sets trial->scratch_size. */
static sortlab_status sort_with_cub(sl_trial *trial, sortlab_error *error) {
    cudaError_t cuda_error = cudaSuccess;
    sl::visit_values(trial, error, [&](auto *out) {
        const auto *in = reinterpret_cast<const std::remove_pointer_t<decltype(out)> *>(trial->in);
        cuda_error = cub::DeviceRadixSort::SortKeys(trial->scratch, trial->scratch_size, in, out,
                                                    int(trial->count));
    });
    return sl_convert_cuda_error(cuda_error, "sorting with CUB", error);
}

SL_DEFINE_SORTER(sl_cub_numbers) = {sort_with_cub, sort_with_cub, SL_CUB_VERSION};
