/* Compiles CUDA source with NVRTC, and loads and launches it with the driver API. */
#include "gpu/runtime/jit.h"

#include "gpu/runtime/device.h"
#include "gpu/runtime/driver.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ARCHITECTURE_COUNT = 256 };

static void *nvrtc_library;

#define GET_NVRTC_FUNCTION(name) ((__typeof__(&(name)))dlsym(nvrtc_library, #name))

static void open_nvrtc_library(void) {
    nvrtc_library = dlopen(SL_NVRTC_NAME, RTLD_LAZY);
    if (!nvrtc_library)
        nvrtc_library = dlopen(SL_CUDA_LIBRARY_DIRECTORY "/" SL_NVRTC_NAME, RTLD_LAZY);
}

bool sl_jit_is_available(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_nvrtc_library);
    return nvrtc_library != NULL;
}

static sortlab_status report_compiler_error(nvrtcProgram program, nvrtcResult result,
                                            sortlab_error *error) {
    size_t log_size = 0;
    GET_NVRTC_FUNCTION(nvrtcGetProgramLogSize)(program, &log_size);
    char *log = calloc(log_size + 1, 1);
    if (log)
        GET_NVRTC_FUNCTION(nvrtcGetProgramLog)(program, log);
    sl_set_error_message(error, "NVRTC failed with %s: %s",
                         GET_NVRTC_FUNCTION(nvrtcGetErrorString)(result), log ? log : "");
    free(log);
    return SORTLAB_GPU_FAILED;
}

/* The highest architecture up to `compute_capability` that NVRTC supports, or 0. */
static int select_architecture(int compute_capability) {
    int architectures[MAX_ARCHITECTURE_COUNT], architecture_count = 0, selected_architecture = 0;
    if (GET_NVRTC_FUNCTION(nvrtcGetNumSupportedArchs)(&architecture_count) != NVRTC_SUCCESS ||
        architecture_count > MAX_ARCHITECTURE_COUNT ||
        GET_NVRTC_FUNCTION(nvrtcGetSupportedArchs)(architectures) != NVRTC_SUCCESS)
        return 0;
    for (int i = 0; i < architecture_count; i++)
        if (architectures[i] <= compute_capability && architectures[i] > selected_architecture)
            selected_architecture = architectures[i];
    return selected_architecture;
}

sortlab_status sl_jit_compile(const sl_jit_source *source, int compute_capability, char **image,
                              sortlab_error *error) {
    *image = NULL;
    if (!sl_jit_is_available())
        return SL_FAIL(error, SORTLAB_NO_GPU,
                       "cannot load " SL_NVRTC_NAME " (NVRTC, from the CUDA toolkit)");
    const int architecture = select_architecture(compute_capability);
    const bool emits_ptx = architecture != compute_capability;
    char target[32];
    snprintf(target, sizeof target, "-arch=%s_%d", emits_ptx ? "compute" : "sm", architecture);
    const char *options[] = {target, "-std=c++17"};
    nvrtcProgram program = NULL;
    size_t image_size = 0;
    nvrtcResult result = GET_NVRTC_FUNCTION(nvrtcCreateProgram)(
        &program, source->text, source->kernel_name, source->header_count, source->header_texts,
        source->header_names);
    if (result == NVRTC_SUCCESS)
        result = GET_NVRTC_FUNCTION(nvrtcCompileProgram)(program, 2, options);
    if (result == NVRTC_SUCCESS)
        result = (emits_ptx ? GET_NVRTC_FUNCTION(nvrtcGetPTXSize)
                            : GET_NVRTC_FUNCTION(nvrtcGetCUBINSize))(program, &image_size);
    sortlab_status status = SORTLAB_OK;
    if (result != NVRTC_SUCCESS)
        status = report_compiler_error(program, result, error);
    else if ((*image = calloc(image_size + 1, 1)) == NULL)
        status = SL_OUT_OF_MEMORY(error);
    else
        (emits_ptx ? GET_NVRTC_FUNCTION(nvrtcGetPTX) : GET_NVRTC_FUNCTION(nvrtcGetCUBIN))(program,
                                                                                          *image);
    GET_NVRTC_FUNCTION(nvrtcDestroyProgram)(&program);
    return status;
}

static sortlab_status convert_driver_result(CUresult result, const char *operation,
                                            sortlab_error *error) {
    if (result == CUDA_SUCCESS)
        return SORTLAB_OK;
    const char *cause = NULL;
    SL_GET_DRIVER_FUNCTION(cuGetErrorString)(result, &cause);
    return SL_FAIL(error,
                   result == CUDA_ERROR_OUT_OF_MEMORY ? SORTLAB_NO_MEMORY : SORTLAB_GPU_FAILED,
                   "CUDA failed while %s: %s", operation, cause ? cause : "unknown error");
}

sortlab_status sl_jit_load(sl_jit_kernel *kernel, const sl_jit_source *source,
                           sortlab_error *error) {
    *kernel = (sl_jit_kernel){0};
    sl_gpu_info gpu;
    SL_TRY(sl_gpu_get_info(&gpu, error)); /* Also makes a context current in this thread. */
    char *image = NULL;
    SL_TRY(sl_jit_compile(source, gpu.compute_capability, &image, error));
    CUcontext context = NULL;
    CUmodule module = NULL;
    CUfunction function = NULL;
    CUresult result = SL_GET_DRIVER_FUNCTION(cuCtxGetCurrent)(&context);
    if (result == CUDA_SUCCESS)
        result = SL_GET_DRIVER_FUNCTION(cuModuleLoadData)(&module, image);
    free(image);
    if (result == CUDA_SUCCESS)
        result =
            SL_GET_DRIVER_FUNCTION(cuModuleGetFunction)(&function, module, source->kernel_name);
    *kernel = (sl_jit_kernel){context, module, function};
    if (result != CUDA_SUCCESS)
        sl_jit_unload(kernel);
    return convert_driver_result(result, "loading a kernel", error);
}

void sl_jit_unload(sl_jit_kernel *kernel) {
    if (kernel->module &&
        SL_GET_DRIVER_FUNCTION(cuCtxPushCurrent)(kernel->context) == CUDA_SUCCESS) {
        SL_GET_DRIVER_FUNCTION(cuModuleUnload)(kernel->module);
        SL_GET_DRIVER_FUNCTION(cuCtxPopCurrent)(&(CUcontext){NULL});
    }
    *kernel = (sl_jit_kernel){0};
}

sortlab_status sl_jit_launch(const sl_jit_kernel *kernel, unsigned block_count,
                             unsigned thread_count, void *stream, void **arguments,
                             sortlab_error *error) {
    /* Unlike the runtime API, the driver API gives a new thread no context. */
    CUresult result = SL_GET_DRIVER_FUNCTION(cuCtxPushCurrent)(kernel->context);
    if (result == CUDA_SUCCESS) {
        result = SL_GET_DRIVER_FUNCTION(cuLaunchKernel)(
            kernel->function, block_count, 1, 1, thread_count, 1, 1, 0, stream, arguments, NULL);
        SL_GET_DRIVER_FUNCTION(cuCtxPopCurrent)(&(CUcontext){NULL});
    }
    return convert_driver_result(result, "starting a kernel", error);
}
