# A libFuzzer program for each source file. Without SORTLAB_FUZZ the sources are still compiled,
# so that compiler warnings and the linter cover them.
option(SORTLAB_FUZZ "Link the fuzzers; needs clang" OFF)

set(sources checkpoint.c network.c npy.c results.c rows.c schedule.c)

if(NOT SORTLAB_FUZZ)
  add_library(fuzz_targets OBJECT)
  sortlab_sources(fuzz_targets ${sources})
  return()
endif()

# Instrument only the code that processes the input: coverage of the kernels would slow fuzzing.
foreach(target sl_networks sl_enumerate sl_io sl_commands sl_plots)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
set_property(SOURCE ${PROJECT_SOURCE_DIR}/compare/report/results.c TARGET_DIRECTORY sl_compare
  APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

# No fuzzer reaches the record sort's kernels, which take minutes to compile with the sanitizers.
foreach(level ${SORTLAB_ISA_LEVELS})
  target_compile_options(sl_counting_${level} PRIVATE -fno-sanitize=all)
endforeach()

add_custom_target(fuzzers)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name})
  sortlab_sources(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE sl_commands -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
target_link_options(fuzz_results PRIVATE
  LINKER:--wrap=cli_output_open,--wrap=sl_figure_draw,--wrap=cli_print_note)
