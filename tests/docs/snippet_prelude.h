/* The variables that a C fragment in the docs may use without declaring them; see snippets.py. */
#pragma once

#include <sortlab/counting.h>
#include <sortlab/counting_gpu.h>
#include <sortlab/rows.h>
#include <sortlab/schedule.h>
#include <stdio.h>
#include <stdlib.h>

extern sortlab_error error;
extern sortlab_sort_spec spec;
extern const void *in;
extern void *out;
extern uint64_t count, row_count;
extern float *values;
extern int steps;

/* Stubs of the CUDA runtime, so that the check needs no CUDA toolkit. */
typedef struct CUstream_st *cudaStream_t;
extern cudaStream_t stream;
int cudaMalloc(void **pointer, size_t size);
