# GCC would give CUB's static variables a binding that cannot be made local to a library.
if(NOT CMAKE_CUDA_HOST_COMPILER MATCHES clang)
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-gnu-unique>)
endif()

sortlab_library(device runtime/device.c runtime/kernel_image.cu)
target_link_libraries(sl_device PRIVATE sl_support)
if(SORTLAB_HAVE_CUDA)
  # Static, so that a program starts on a machine with no CUDA libraries.
  target_link_libraries(sl_device PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
  target_sources(sl_device PRIVATE runtime/driver.c)
endif()

if(SORTLAB_HAVE_CUDA AND SORTLAB_TOOL)
  sortlab_library(jit runtime/jit.c)
  # NVRTC's soname has the major version alone, except that CUDA 11.2 to 11.8 share 11.2.
  string(REGEX REPLACE "^11$" 11.2 nvrtc_version ${CUDAToolkit_VERSION_MAJOR})
  target_compile_definitions(sl_jit PRIVATE
    SL_NVRTC_NAME="libnvrtc.so.${nvrtc_version}"
    SL_CUDA_LIBRARY_DIRECTORY="${CUDAToolkit_LIBRARY_DIR}")
  target_link_libraries(sl_jit PRIVATE sl_device sl_support ${CMAKE_DL_LIBS})
endif()

if(SORTLAB_TOOL)
  add_subdirectory(enumerate)
  add_subdirectory(rows)
endif()

if(SORTLAB_HAVE_CUDA)
  sortlab_library(counting_gpu
    counting/api.c counting/dispatch.c counting/gather.cu counting/job.c counting/key_queries.cu
    counting/pair_pass.cu counting/pair_sort.c counting/rank_sort.cu counting/record_sort.c
    counting/sampled_pass.cu counting/stable_pass.cu counting/tile_histograms.cu)
else()
  sortlab_library(counting_gpu counting/api.c)
endif()
target_link_libraries(sl_counting_gpu PRIVATE sl_counting sl_device sl_support)
