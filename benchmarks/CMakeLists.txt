# The program NAME_benchmark, from NAME.c and the given libraries.
function(sortlab_add_benchmark name)
  add_executable(${name}_benchmark ${name}.c)
  sortlab_configure(${name}_benchmark)
  target_link_libraries(${name}_benchmark PRIVATE ${ARGN} sl_support)
endfunction()

sortlab_add_benchmark(gpu_library sl_counting_gpu sl_counting sl_rows_gpu sl_networks sl_device)
sortlab_add_benchmark(library sl_counting sl_networks)
sortlab_add_benchmark(sort_algorithms sl_counting)
sortlab_add_benchmark(subset_sums sl_enumerate)
