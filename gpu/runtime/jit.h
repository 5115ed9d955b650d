/* Kernels compiled at run time. NVRTC and the driver are loaded on first use, so that a program
 * starts on a machine that has neither. These functions exist only in a build with CUDA. */
#pragma once

#include "support/error.h"

typedef struct sl_jit_source {
    const char *text;
    const char *kernel_name; /* The name of its extern "C" kernel. */
    const char *const *header_names, *const *header_texts;
    int header_count;
} sl_jit_source;

typedef struct sl_jit_kernel {
    void *context, *module, *function;
} sl_jit_kernel;

/* Whether NVRTC is installed. */
SL_EXTERN bool sl_jit_is_available(void);

/* Compiles for a compute capability such as 90; needs no GPU. `image` receives a cubin, or PTX if
 * NVRTC does not support that capability. Release it with free. */
SL_EXTERN sortlab_status sl_jit_compile(const sl_jit_source *source, int compute_capability,
                                        char **image, sortlab_error *error);

/* Compiles for the current GPU, and loads the kernel into the current context. On failure `kernel`
 * is {0}, and callers use their precompiled kernel. */
SL_EXTERN sortlab_status sl_jit_load(sl_jit_kernel *kernel, const sl_jit_source *source,
                                     sortlab_error *error);
SL_EXTERN void sl_jit_unload(sl_jit_kernel *kernel);

/* `arguments` holds a pointer to each kernel argument; `stream` is a cudaStream_t. Any thread may
 * call it. */
SL_EXTERN sortlab_status sl_jit_launch(const sl_jit_kernel *kernel, unsigned block_count,
                                       unsigned thread_count, void *stream, void **arguments,
                                       sortlab_error *error);
