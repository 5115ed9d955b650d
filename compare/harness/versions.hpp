/* Version strings of the third-party libraries that several workloads use. */
#pragma once

#include "compare/build.h"
#include "compare/harness/sorter.h"

#include <cstddef>

#ifdef _GLIBCXX_RELEASE
#define SL_STD_VERSION "libstdc++ " SL_STRINGIFY_VALUE(_GLIBCXX_RELEASE)
#else
#define SL_STD_VERSION "libc++ " SL_STRINGIFY_VALUE(_LIBCPP_VERSION)
#endif

/* The ips4o headers define no version, so CMake supplies the package version. */
#define SL_IPS4O_VERSION "ips4o " SL_IPS4O_PACKAGE_VERSION

#define SL_CUDA_VERSION                                                                            \
    "CUDA " SL_STRINGIFY_VALUE(__CUDACC_VER_MAJOR__) "." SL_STRINGIFY_VALUE(__CUDACC_VER_MINOR__)
#define SL_CUB_VERSION "CUB of " SL_CUDA_VERSION
#define SL_THRUST_VERSION "Thrust of " SL_CUDA_VERSION
