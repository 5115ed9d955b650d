/* Checks that the current GPU can run the precompiled kernels. Every .cu file is compiled for the
 * same architectures, so one empty kernel represents all of them. */
#include "gpu/runtime/device.h"

namespace {

__global__ void probe_kernel_image() {}

} // namespace

sortlab_status sl_gpu_check_kernel_image(sortlab_error *error) {
    cudaFuncAttributes attributes;
    return sl_convert_cuda_error(cudaFuncGetAttributes(&attributes, probe_kernel_image),
                                 "loading a kernel", error);
}
