/* Function qualifiers and pragmas for code compiled for both the CPU and the GPU. It has no
 * #include, because NVRTC compiles it. */
#pragma once

#ifdef __CUDACC__
#define SL_PORTABLE static __device__ __forceinline__
#define SL_UNROLL _Pragma("unroll")
#else
#define SL_PORTABLE static inline __attribute__((always_inline))
#define SL_UNROLL _Pragma("GCC unroll 16")
#endif
