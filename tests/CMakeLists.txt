pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

add_library(test_helpers STATIC helpers/records.c helpers/shell.c)
sortlab_configure(test_helpers)
target_compile_definitions(test_helpers PRIVATE SORTLAB_PROGRAM_DIRECTORY="${PROJECT_BINARY_DIR}")
target_link_libraries(test_helpers PUBLIC sl_support PkgConfig::CRITERION PkgConfig::JANSSON)

# - The exit status is one that the command never gives.
# - Stacks of two frames, so that leaks.supp hides libomp's own leaks and not those of code it calls.
# - Clang 14's leak check crashes on glibc 2.36's thread-local storage if it tracks it.
set(sanitizer_options UBSAN_OPTIONS=exitcode=99
  ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1:malloc_context_size=2:intercept_tls_get_addr=0
  "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")

# The Criterion program DIRECTORY_tests. SOURCES are relative to DIRECTORY.
function(sortlab_suite directory)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SOURCES")
  list(TRANSFORM arg_SOURCES PREPEND ${directory}/)
  add_executable(${directory}_tests ${arg_SOURCES})
  sortlab_configure(${directory}_tests)
  target_compile_definitions(${directory}_tests PRIVATE
    SORTLAB_CASES_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/cases")
  target_link_libraries(${directory}_tests PRIVATE ${arg_LIBRARIES} test_helpers)
  # One at a time: the tests use every core, or the one GPU, themselves.
  add_test(NAME ${directory} COMMAND ${directory}_tests -j1)
  # A leak is found after its test has passed, so Criterion ignores it.
  set_tests_properties(${directory} PROPERTIES ENVIRONMENT "${sanitizer_options}"
    FAIL_REGULAR_EXPRESSION "ERROR: [A-Za-z]+Sanitizer;Sanitizer has encountered;runtime error:")
endfunction()

sortlab_suite(support SOURCES
  atomic_file.c cgroup.c memory.c)

sortlab_suite(enumerate LIBRARIES sl_enumerate sl_device SOURCES
  api.c checkpoint.c engines.c fixtures.c inversions.c register_source.c search.c)

sortlab_suite(counting LIBRARIES sl_counting SOURCES
  api.c cpu_runner.c dispatch.c sorts.c)
add_subdirectory(standalone)
sortlab_suite(gpu LIBRARIES sl_counting_gpu sl_counting sl_device SOURCES
  caller_state.c dispatch.c out_of_memory.c record_sorts.c)
add_dependencies(gpu_tests sortlab)
sortlab_suite(compare LIBRARIES sl_compare SOURCES
  harness/sorters.c
  report/statistics.c)

sortlab_suite(plots LIBRARIES sl_plots SOURCES
  figure.c)

sortlab_suite(networks LIBRARIES sl_networks SOURCES
  corpus.c families.c fixtures.c format_detection.c formats.c load.c network.c row_checks.c rows.c
  released_files.c schedule.c verify.c x86_compiler.c)

sortlab_suite(io LIBRARIES sl_io SOURCES
  cells.c)

sortlab_suite(api LIBRARIES sl_enumerate sl_counting SOURCES
  calls.c version.c)

sortlab_suite(allocation LIBRARIES sl_enumerate SOURCES
  enumerate.c fault_injection.c networks.c)
foreach(name malloc calloc realloc reallocarray posix_memalign strdup strndup)
  target_link_options(allocation_tests PRIVATE LINKER:--wrap=${name})
endforeach()

add_subdirectory(fuzz)

if(SORTLAB_HAVE_CUDA)
  sortlab_suite(gpu_rows LIBRARIES sl_rows_gpu sl_jit sl_device SOURCES
    rows.c)
  target_sources(gpu_rows_tests PRIVATE networks/fixtures.c networks/row_checks.c)
  target_link_options(gpu_rows_tests PRIVATE LINKER:--wrap=sl_jit_load)
  target_link_options(enumerate_tests PRIVATE LINKER:--wrap=sl_jit_load)
  target_link_options(gpu_tests PRIVATE LINKER:--wrap=cudaMalloc)
endif()

sortlab_suite(cli SOURCES
  failures.c files.c main.c
  commands/compare.c commands/mean_exchanges.c commands/run.c commands/search.c commands/show.c
  commands/sort.c commands/steps.c commands/tables.c commands/text_matrices.c commands/trace.c
  commands/verify.c
  framework/describe.c framework/options.c)
add_dependencies(cli_tests sortlab)
if(TARGET sortlab-mpi)
  add_dependencies(cli_tests sortlab-mpi)
endif()

# Each public header must compile alone, as C and as C++.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/sortlab/*.h)
set(header_check -Wall -Wextra -Wconversion -Wpedantic -Wno-unused-function -Werror -fsyntax-only
  -I${PROJECT_SOURCE_DIR}/include ${GMP_CFLAGS})
add_test(NAME headers_as_c COMMAND ${CMAKE_C_COMPILER} ${header_check} -std=c99 -xc ${headers})
add_test(NAME headers_as_cxx
  COMMAND ${CMAKE_CXX_COMPILER} ${header_check} -std=c++11 -xc++ ${headers})
add_test(NAME headers_documented
  COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/api/check_documentation.py ${headers})

add_subdirectory(${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/examples)
get_directory_property(examples DIRECTORY ${PROJECT_SOURCE_DIR}/examples BUILDSYSTEM_TARGETS)
foreach(example ${examples})
  sortlab_configure(${example})
  sortlab_warnings(${example})
  if(SORTLAB_SANITIZE) # Only a C++ link has the runtime for the libraries' C++.
    set_target_properties(${example} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endforeach()
