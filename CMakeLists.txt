cmake_minimum_required(VERSION 3.22)

# The public header defines the version number.
set(version_header ${CMAKE_CURRENT_SOURCE_DIR}/include/sortlab/version.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
file(STRINGS ${version_header} version_numbers
  REGEX "^#define SORTLAB_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version_numbers REPLACE "^.* " "")
list(JOIN version_numbers . version)

project(sortlab VERSION ${version} LANGUAGES C
  DESCRIPTION "Exact step counts of compare-exchange schemes, and fast sorts by small keys")

option(SORTLAB_TOOL "Build the command and all libraries, not only the record sort"
  ${PROJECT_IS_TOP_LEVEL})
option(SORTLAB_INSTALL "Generate install rules for the libraries and the command"
  ${PROJECT_IS_TOP_LEVEL})
option(SORTLAB_TESTS "Build the tests and the examples" OFF)
option(SORTLAB_CUDA "Build the GPU code if there is a CUDA compiler" ON)
option(SORTLAB_WERROR "Turn warnings into errors" OFF)
option(SORTLAB_SANITIZE "Build the C and C++ code with AddressSanitizer and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
include(cmake/Cuda.cmake)
include(cmake/Targets.cmake)

if(SORTLAB_TOOL)
  enable_language(CXX)
  find_package(OpenMP REQUIRED COMPONENTS C CXX)
  find_package(Threads REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
endif()

add_subdirectory(support)
add_subdirectory(counting)
add_subdirectory(gpu)

if(SORTLAB_TOOL)
  add_subdirectory(networks)
  add_subdirectory(enumerate)
  add_subdirectory(io)
  add_subdirectory(plots)
  add_subdirectory(compare)
  add_subdirectory(cli)
endif()

include(cmake/PublicLibraries.cmake)
if(SORTLAB_INSTALL)
  include(cmake/Install.cmake)
endif()

if(SORTLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
