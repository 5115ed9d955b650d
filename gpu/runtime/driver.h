/* The CUDA driver API. It is loaded at run time, so that a program starts without a driver. */
#pragma once

#include "support/error.h"

#include <cuda_runtime_api.h>

/* The address of a driver function. The runtime API must have initialized the driver. */
SL_EXTERN void *sl_find_driver_symbol(const char *name);

/* Two levels, because cuda.h defines some names as macros for their _v2 symbols. */
#define SL_STRINGIFY(name) #name
#define SL_GET_DRIVER_FUNCTION(name)                                                               \
    ((__typeof__(&(name)))sl_find_driver_symbol(SL_STRINGIFY(name)))

/* Sets the maximum dynamic shared memory of `kernel`, a __global__ function. Unlike
 * cudaFuncSetAttribute, it does not clear the error that the calling thread has pending. */
SL_EXTERN cudaError_t sl_set_max_shared_bytes(const void *kernel, int shared_bytes);
