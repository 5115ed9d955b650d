/* The GPU implementation of sl_lattice_kernels. */
#pragma once

#include "enumerate/core/lattice.h"

/* The kernels require tables in device memory. Returns NULL in a build without CUDA. */
SL_EXTERN const sl_lattice_kernels *sl_gpu_get_lattice_kernels(void);
