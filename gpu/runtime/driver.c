/* Loads libcuda on first use and resolves its symbols. */
#include "gpu/runtime/driver.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>

static void *driver_library;

static void open_driver_library(void) {
    driver_library = dlopen("libcuda.so.1", RTLD_LAZY);
}

void *sl_find_driver_symbol(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver_library);
    return dlsym(driver_library, name);
}

cudaError_t sl_set_max_shared_bytes(const void *kernel, int shared_bytes) {
    cudaFunction_t function = NULL;
    const cudaError_t code = cudaGetFuncBySymbol(&function, kernel);
    if (code != cudaSuccess)
        return code;
    /* The driver and runtime APIs use the same values for the errors that this call returns. */
    return (cudaError_t)SL_GET_DRIVER_FUNCTION(cuFuncSetAttribute)(
        function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes);
}
