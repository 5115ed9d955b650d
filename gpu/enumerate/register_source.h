/* Specializes register_kernel.cuh for one job, as source text for NVRTC. */
#pragma once

#include "enumerate/core/bitsliced_job.h"
#include "gpu/runtime/jit.h"

enum { SL_REGISTER_BLOCK_THREADS = 128 };

/* Returns the number of resident thread blocks per multiprocessor. */
SL_EXTERN unsigned sl_get_register_kernel_occupancy(const sl_bitsliced_job *job);

/* The job must have a pattern. The caller frees source->text. */
SL_EXTERN sortlab_status sl_generate_register_source(const sl_bitsliced_job *job,
                                                     sl_jit_source *source, sortlab_error *error);
