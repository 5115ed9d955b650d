set(SORTLAB_PEER_RECORD_SIZES 8 20 32 56 84 104 CACHE STRING
  "The record sizes that the C++ peers of `sortlab compare particles` are compiled for")

find_path(BOOST_SORT_INCLUDE_DIR boost/sort/pdqsort/pdqsort.hpp)
find_path(IPS4O_INCLUDE_DIR ips4o.hpp)
find_package(TBB CONFIG QUIET)
pkg_check_modules(HWY QUIET IMPORTED_TARGET libhwy-contrib libhwy)

# An object library: the sorter tables use weak references, which extract no member from an archive.
add_library(sl_compare OBJECT)
target_link_libraries(sl_compare PUBLIC sl_counting sl_counting_gpu sl_rows_gpu
  sl_device sl_support PkgConfig::JANSSON OpenMP::OpenMP_CXX Threads::Threads)

# A peer is a third-party sorting library. Its adapters, PEER.cpp, are omitted if it is not found.
set(missing_peers)
if(BOOST_SORT_INCLUDE_DIR)
  target_include_directories(sl_compare SYSTEM PRIVATE ${BOOST_SORT_INCLUDE_DIR})
else()
  list(APPEND missing_peers boost)
endif()
if(IPS4O_INCLUDE_DIR)
  execute_process(COMMAND dpkg-query -W [[-f=${Version}]] libips4o-dev
    OUTPUT_VARIABLE ips4o_version ERROR_QUIET)
  target_include_directories(sl_compare SYSTEM PRIVATE ${IPS4O_INCLUDE_DIR})
  target_link_libraries(sl_compare PUBLIC atomic)
else()
  list(APPEND missing_peers ips4o)
endif()
if(TBB_FOUND)
  target_link_libraries(sl_compare PUBLIC TBB::tbb)
  set_target_properties(TBB::tbb PROPERTIES IMPORTED_GLOBAL ON)
else()
  list(APPEND missing_peers tbb)
endif()
if(HWY_FOUND)
  target_link_libraries(sl_compare PUBLIC ${HWY_LINK_LIBRARIES})
  target_include_directories(sl_compare SYSTEM PRIVATE ${HWY_INCLUDE_DIRS})
else()
  list(APPEND missing_peers hwy)
endif()

set(sources
  harness/comparison.c harness/fingerprint.c harness/fingerprint_gpu.cu harness/qsort.c
  harness/result_json.c harness/runner_cpu.c harness/runner_gpu.c harness/workload.c
  numbers/bitonic.c numbers/cub.cu numbers/hwy.cpp numbers/ips4o.cpp numbers/numbers.c
  numbers/quicksorts.c numbers/radix.c numbers/std.cpp
  particles/bins.c particles/bins_gpu.cu particles/bitonic.cu particles/boost.cpp particles/cub.cu
  particles/ips4o.cpp particles/lsd_radix.c particles/old_tpt3.c particles/old_tpt3_gpu.cu
  particles/particles.c particles/scatter_isa.c particles/sortlab.c particles/std.cpp
  particles/tbb.cpp particles/thrust.cu particles/tpt3.c
  report/cases.c report/machine.c report/results.c report/statistics.c
  rows/counting_radix.c rows/cub.cu rows/hwy.cpp rows/networks.c rows/payload.c rows/rows.c
  rows/std.cpp)
foreach(peer ${missing_peers})
  list(FILTER sources EXCLUDE REGEX "/${peer}\\.cpp$")
endforeach()
sortlab_sources(sl_compare ${sources})
target_sources(sl_compare INTERFACE $<TARGET_OBJECTS:sl_compare>)
foreach(level ${SORTLAB_ISA_LEVELS})
  target_sources(sl_compare INTERFACE $<TARGET_OBJECTS:sl_compare_${level}>)
endforeach()

list(JOIN SORTLAB_PEER_RECORD_SIZES ", " record_sizes)
file(CONFIGURE OUTPUT compare/build.h CONTENT [[
#define SL_PEER_RECORD_SIZES @record_sizes@
#define SL_IPS4O_PACKAGE_VERSION "@ips4o_version@"
#define SL_HWY_VERSION "@HWY_libhwy_VERSION@"
#define SL_COMPILER "@CMAKE_C_COMPILER_ID@ @CMAKE_C_COMPILER_VERSION@"
]] @ONLY)
target_include_directories(sl_compare SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
# The sorter tables and the positional C++17 initializers omit trailing fields.
target_compile_options(sl_compare PRIVATE
  $<$<COMPILE_LANGUAGE:C,CXX>:-Wno-missing-field-initializers>
  $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-missing-field-initializers>)
