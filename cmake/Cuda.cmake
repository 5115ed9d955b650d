# Sets SORTLAB_HAVE_CUDA, and enables the language when it is true.
set(SORTLAB_HAVE_CUDA OFF)
set(SORTLAB_MIN_CUDA_VERSION 11.8) # The first with cudaLaunchKernelEx and sm_90.
if(NOT SORTLAB_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

# Before enable_language, which fails if the compiler lacks a default architecture.
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE cuda_version_text)
if(cuda_version_text MATCHES "release ([0-9]+\\.[0-9]+)"
   AND CMAKE_MATCH_1 VERSION_LESS SORTLAB_MIN_CUDA_VERSION)
  message(WARNING "${CMAKE_CUDA_COMPILER} is CUDA ${CMAKE_MATCH_1}; sortlab requires "
    "${SORTLAB_MIN_CUDA_VERSION} or later, and is built without its GPU code.")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90 CACHE STRING "CUDA architectures")
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(SORTLAB_HAVE_CUDA ON)
