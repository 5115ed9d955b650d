# The record sort's test program without Criterion, for scripts/check-races and scripts/check-aarch64.
# As a top-level project it needs only a C compiler and OpenMP.
cmake_minimum_required(VERSION 3.22)
project(sortlab_standalone_tests LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  set(SORTLAB_CUDA OFF CACHE BOOL "")
  add_subdirectory(../.. sortlab)
endif()
find_package(OpenMP REQUIRED COMPONENTS C)

add_executable(record_sorts record_sorts.c ../counting/cpu_runner.c ../helpers/records.c)
target_include_directories(record_sorts PRIVATE ../..)
target_link_libraries(record_sorts PRIVATE sl_counting sl_support OpenMP::OpenMP_C m)
if(NOT PROJECT_IS_TOP_LEVEL)
  sortlab_configure(record_sorts)
endif()
