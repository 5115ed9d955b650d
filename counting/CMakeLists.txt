sortlab_library(counting
  api.c copy.c dispatch.c gather.c histogram.c job.c leaf.c offsets.c presorted.c request.c
  segments.c
  in_place/american_flag_sort.c in_place/partition_sort.c in_place/radix_sort.c
  in_place/redistribute.c in_place/sampled_american_flag_sort.c in_place/swap_pass.c
  kernels/keys_isa.c kernels/move_isa.c kernels/partition_isa.c kernels/scatter_isa.c
  kernels/swap_isa.c
  out_of_place/counting_sort.c out_of_place/msd_radix_sort.c out_of_place/sampled_counting_sort.c
  out_of_place/scatter.c)
target_link_libraries(sl_counting PRIVATE sl_support)

# These loops process groups of records with scalar code; SLP vectorization only adds shuffles.
set_source_files_properties(kernels/scatter_isa.c leaf.c
  PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
