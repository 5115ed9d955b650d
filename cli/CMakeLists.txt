# The commands are a library, so that sortlab-mpi can link `steps` too.
sortlab_library(commands
  commands/info.c commands/inversions.c commands/search.c commands/show.c commands/tables.c
  commands/trace.c commands/verify.c
  commands/arguments/array.c commands/arguments/matrix.c commands/arguments/network.c
  commands/arguments/records.c commands/arguments/size_lists.c
  commands/compare/compare.c commands/compare/json_file.c commands/compare/reproduce.c
  commands/compare/run_cases.c commands/compare/select_sorters.c
  commands/run/executor.c commands/run/run.c
  commands/sort/buckets.c commands/sort/sort.c
  commands/steps/batch.c commands/steps/json.c commands/steps/plot.c commands/steps/steps.c
  commands/steps/tables.c
  framework/completion.c framework/describe.c framework/man_page.c framework/memory_check.c
  framework/messages.c framework/options.c framework/output.c framework/output_format.c
  framework/paths.c framework/progress.c framework/signals.c framework/startup.c
  render/compare_csv.c render/compare_figures.c render/compare_labels.c render/compare_papers.c
  render/compare_sweeps.c render/compare_tables.c render/numbers.c render/plot.c
  render/properties.c render/table.c)
target_link_libraries(sl_commands PUBLIC sl_compare sl_io sl_enumerate sl_networks
  sl_rows_gpu sl_plots sl_device sl_support PkgConfig::GMP PkgConfig::JANSSON)

# Static, so that its constructor runs after that of framework/spin_wait.c.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(static_openmp -Wl,--whole-archive -l:libgomp.a -Wl,--no-whole-archive -Wl,--as-needed)
endif()

function(sortlab_add_program name source)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${static_openmp})
  sortlab_sources(${name} ${source} framework/spin_wait.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH_USE_LINK_PATH ON
    # Otherwise CMake pads the RPATH with an empty entry, which searches the working directory.
    BUILD_WITH_INSTALL_RPATH ON)
  target_link_libraries(${name} PRIVATE sl_commands ${ARGN})
endfunction()

sortlab_add_program(sortlab main.c)

option(SORTLAB_MPI "Build sortlab-mpi if MPI is installed" ON)
if(SORTLAB_MPI)
  find_package(MPI COMPONENTS C)
  if(MPI_C_FOUND)
    sortlab_add_program(sortlab-mpi mpi/main.c MPI::MPI_C)
  endif()
endif()
target_compile_options(sl_commands PRIVATE -Wno-format-zero-length) # For empty cells.
