/* Linkage and inlining specifiers for declarations shared by C, C++ and CUDA sources. */
#pragma once

#ifdef __cplusplus
#define SL_EXTERN extern "C"
#else
#define SL_EXTERN extern
#endif

/* Always inlined, so that constant arguments specialize the function. Callable from device code. */
#ifdef __CUDACC__
#define SL_INLINE static __host__ __device__ __forceinline__
#else
#define SL_INLINE static inline __attribute__((always_inline))
#endif
