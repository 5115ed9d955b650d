# A downstream C project, built by scripts/check-install: small programs for each public library.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C)
enable_testing()

if(SORTLAB_URL)
  include(FetchContent)
  FetchContent_Declare(sortlab GIT_REPOSITORY ${SORTLAB_URL} GIT_TAG ${SORTLAB_COMMIT})
  FetchContent_MakeAvailable(sortlab)
  set(libraries counting counting_gpu)
else()
  find_package(sortlab 0.1 REQUIRED)
  set(libraries counting counting_gpu networks enumerate gpu)
endif()

foreach(library ${libraries})
  add_executable(${library} ${library}.c)
  target_link_libraries(${library} PRIVATE sortlab::${library})
  add_test(NAME ${library} COMMAND ${library})

  add_executable(${library}_version version.c)
  target_link_libraries(${library}_version PRIVATE sortlab::${library})
  add_test(NAME ${library}_version COMMAND ${library}_version ${sortlab_VERSION})

  add_library(${library}_object OBJECT ${library}.c)
  target_compile_definitions(${library}_object PRIVATE main=run_${library})
  target_link_libraries(${library}_object PUBLIC sortlab::${library})
  list(APPEND object_libraries ${library}_object)
endforeach()

# Each object pulls in one library, so this links all their definitions of sortlab_get_version.
add_executable(all_libraries version.c)
target_link_libraries(all_libraries PRIVATE ${object_libraries})
add_test(NAME all_libraries COMMAND all_libraries ${sortlab_VERSION})
