if(NOT SORTLAB_HAVE_CUDA)
  sortlab_library(rows_gpu without_cuda.c)
  target_link_libraries(sl_rows_gpu PUBLIC sl_networks PRIVATE sl_support)
  return()
endif()

sortlab_library(rows_gpu
  array.cu bitonic.cu emit_layer.c interpreter.cu layout.c plan.c source.c)
sortlab_embed(sl_rows_gpu gpu/rows/comparators.cuh gpu/rows/tile_io.cuh gpu/rows/row_kernel.cuh)
target_link_libraries(sl_rows_gpu PUBLIC sl_networks PRIVATE sl_jit sl_device sl_support)
