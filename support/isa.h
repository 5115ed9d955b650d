/* Run-time instruction set dispatch, so that one binary runs on every x86-64 CPU.
 *
 * The build compiles each *_isa.c file once per level. Such a file defines its entry point as
 * SL_ISA_NAME(name); a header declares all variants with SL_ISA_DECLARE, and the caller selects one
 * with SL_ISA_SELECT(name). */
#pragma once

#include "sortlab/status.h"
#include "support/linkage.h"

typedef enum sl_isa { SL_ISA_BASELINE, SL_ISA_AVX2, SL_ISA_AVX512 } sl_isa;

/* The highest level that the CPU supports, capped by the SORTLAB_ISA environment variable. */
SL_EXTERN sl_isa sl_get_isa_level(void);
SL_EXTERN const char *sl_get_isa_name(sl_isa level);

/* Fails if SORTLAB_ISA is not the name of a level. sl_get_isa_level ignores such a value. */
SL_EXTERN sortlab_status sl_validate_isa_environment(sortlab_error *error);

#define SL_ISA_JOIN_(name, level) name##_##level
#define SL_ISA_JOIN(name, level) SL_ISA_JOIN_(name, level)
#define SL_ISA_NAME(name) SL_ISA_JOIN(name, SL_ISA_LEVEL)

/* `type` is a function type, or the const type of a table of kernels. */
#define SL_ISA_DECLARE(type, name) extern type name##_baseline, name##_avx2, name##_avx512

/* A pointer to the variant of `name` for `level`; SL_ISA_SELECT uses sl_get_isa_level(). */
#ifdef __x86_64__
#define SL_ISA_SELECT_LEVEL(level, name)                                                           \
    ((__typeof__(&name##_baseline)[]){&name##_baseline, &name##_avx2, &name##_avx512}[level])
#else
#define SL_ISA_SELECT_LEVEL(level, name) ((void)(level), &name##_baseline)
#endif
#define SL_ISA_SELECT(name) SL_ISA_SELECT_LEVEL(sl_get_isa_level(), name)

/* The vector register size at the level being compiled. */
#if defined(__AVX512F__)
#define SL_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define SL_VECTOR_BYTES 32
#else
#define SL_VECTOR_BYTES 16
#endif
