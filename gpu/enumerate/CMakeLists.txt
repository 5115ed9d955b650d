if(NOT SORTLAB_HAVE_CUDA)
  sortlab_library(enumerate_gpu without_cuda.c)
  target_link_libraries(sl_enumerate_gpu PRIVATE sl_support PkgConfig::GMP)
  return()
endif()

sortlab_library(enumerate_gpu register_source.c bitsliced.cu lattice.cu)
sortlab_embed(sl_enumerate_gpu
  enumerate/core/portable.h enumerate/core/bitsliced_simulator.h gpu/enumerate/register_kernel.cuh)
target_link_libraries(sl_enumerate_gpu PRIVATE sl_jit sl_device sl_support PkgConfig::GMP)
