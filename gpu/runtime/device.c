/* Wrappers of the CUDA runtime API that return a sortlab_status, and their stubs without CUDA. */
#include "gpu/runtime/device.h"

#if SL_HAVE_CUDA

#include "support/units.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

sortlab_status sl_convert_cuda_error(int code, const char *operation, sortlab_error *error) {
    if (code == cudaSuccess)
        return SORTLAB_OK;
    /* Clears `code`, so that the caller does not attribute it to one of its CUDA calls. */
    cudaGetLastError();
    const char *cause = cudaGetErrorString((cudaError_t)code);
    if (code == cudaErrorInsufficientDriver)
        return SL_FAIL(error, SORTLAB_NO_GPU, "no GPU: no driver for CUDA %d",
                       CUDART_VERSION / 1000);
    if (code == cudaErrorNoDevice || code == cudaErrorStubLibrary)
        return SL_FAIL(error, SORTLAB_NO_GPU, "no GPU: %s", cause);
    if (code == cudaErrorNoKernelImageForDevice || code == cudaErrorInvalidDeviceFunction ||
        code == cudaErrorUnsupportedPtxVersion || code == cudaErrorJitCompilationDisabled)
        return SL_FAIL(error, SORTLAB_NO_GPU,
                       "no GPU that this build supports: %s; add the GPU's compute capability to "
                       "CMAKE_CUDA_ARCHITECTURES",
                       cause);
    return SL_FAIL(error,
                   code == cudaErrorMemoryAllocation ? SORTLAB_NO_MEMORY : SORTLAB_GPU_FAILED,
                   "CUDA failed while %s: %s", operation, cause);
}

sortlab_status sl_gpu_get_info(sl_gpu_info *info, sortlab_error *error) {
    int device = 0;
    struct cudaDeviceProp properties;
    size_t free_bytes = 0, total_bytes = 0;
    SL_CUDA_TRY(cudaGetDevice(&device), "finding the GPU", error);
    SL_CUDA_TRY(cudaGetDeviceProperties(&properties, device), "describing the GPU", error);
    SL_CUDA_TRY(cudaMemGetInfo(&free_bytes, &total_bytes), "starting the GPU", error);
    *info = (sl_gpu_info){.compute_capability = 10 * properties.major + properties.minor,
                          .multiprocessor_count = properties.multiProcessorCount,
                          .runtime_version = CUDART_VERSION,
                          .l2_cache_bytes = (uint64_t)properties.l2CacheSize,
                          .total_bytes = total_bytes,
                          .free_bytes = free_bytes};
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    return SORTLAB_OK;
}

sortlab_status sl_gpu_select_device(unsigned local_rank, sortlab_error *error) {
    int device_count = 0;
    SL_CUDA_TRY(cudaGetDeviceCount(&device_count), "finding the GPUs", error);
    return sl_convert_cuda_error((int)cudaSetDevice((int)local_rank % device_count),
                                 "starting the GPU", error);
}

sortlab_status sl_gpu_allocate(void **memory, size_t byte_count, sortlab_error *error) {
    *memory = NULL;
    const sortlab_status status = sl_convert_cuda_error(
        (int)cudaMalloc(memory, byte_count ? byte_count : 1), "allocating memory", error);
    if (status == SORTLAB_NO_MEMORY)
        sl_set_error_message(error, "out of GPU memory: cannot allocate %s",
                             sl_format_bytes((double)byte_count).text);
    return status;
}

void sl_gpu_free(void *memory) {
    if (memory)
        cudaFree(memory);
}

sortlab_status sl_gpu_copy(void *destination, const void *source, size_t byte_count,
                           sortlab_error *error) {
    return sl_convert_cuda_error(
        (int)cudaMemcpy(destination, source, byte_count, cudaMemcpyDefault), "copying", error);
}

#else

sortlab_status sl_gpu_get_info(sl_gpu_info *info, sortlab_error *error) {
    (void)info;
    return SL_FAIL_WITHOUT_CUDA(error);
}

sortlab_status sl_gpu_check_kernel_image(sortlab_error *error) {
    return SL_FAIL_WITHOUT_CUDA(error);
}

sortlab_status sl_gpu_select_device(unsigned local_rank, sortlab_error *error) {
    (void)local_rank;
    return SL_FAIL_WITHOUT_CUDA(error);
}

sortlab_status sl_gpu_allocate(void **memory, size_t byte_count, sortlab_error *error) {
    (void)byte_count;
    *memory = NULL;
    return SL_FAIL_WITHOUT_CUDA(error);
}

void sl_gpu_free(void *memory) {
    (void)memory;
}

sortlab_status sl_gpu_copy(void *destination, const void *source, size_t byte_count,
                           sortlab_error *error) {
    (void)destination, (void)source, (void)byte_count;
    return SL_FAIL_WITHOUT_CUDA(error);
}

#endif
