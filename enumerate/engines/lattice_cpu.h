/* The CPU implementation of sl_lattice_kernels. These kernels always return SORTLAB_OK. */
#pragma once

#include "enumerate/core/lattice.h"
#include "support/isa.h"

SL_ISA_DECLARE(const sl_lattice_kernels, sl_cpu_lattice_kernels);
