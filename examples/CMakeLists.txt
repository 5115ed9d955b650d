# Builds against an installed sortlab:  cmake -S examples -B build-examples
# Each program verifies its results, and is registered as a CTest test.
cmake_minimum_required(VERSION 3.22)
project(sortlab_examples LANGUAGES C)
enable_testing()

if(NOT TARGET sortlab::counting)
  find_package(sortlab 0.1 REQUIRED)
endif()

function(add_example name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library} m)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_example(transport transport.c sortlab::counting)

if(TARGET sortlab::enumerate)
  add_example(custom_scheme custom_scheme.c sortlab::enumerate)
endif()

if(SORTLAB_HAVE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(SORTLAB_HAVE_CUDA AND CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_example(transport_gpu transport_gpu.cu sortlab::counting_gpu)
endif()
