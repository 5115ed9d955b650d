# Functions that define and configure the targets of the project.

set(SORTLAB_ISA_LEVELS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND SORTLAB_ISA_LEVELS avx2 avx512)
endif()
# These must match the CPU features that support/isa.c tests. (A CPU without prefetchw ignores it.)
set(SORTLAB_ISA_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt -mprfchw)
set(SORTLAB_ISA_FLAGS_avx512 ${SORTLAB_ISA_FLAGS_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)

# Sets the language standards, include paths and compiler options of a library, program or test.
function(sortlab_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 CXX_STANDARD 17 CUDA_STANDARD 17 POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE=1
    SL_HAVE_CUDA=$<BOOL:${SORTLAB_HAVE_CUDA}>)
  # objcopy cannot make symbols local in LTO objects (see PublicLibraries.cmake). -O3 is for a
  # parent project with no build type, in which the sorts would otherwise be several times slower.
  set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-lto> $<$<CONFIG:>:-O3>)
  target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C m)
  if(SORTLAB_SANITIZE)
    set(flags -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:C,CXX>:${flags};-fno-omit-frame-pointer>")
    target_link_options(${target} PUBLIC ${flags})
  endif()
endfunction()

function(sortlab_warnings target)
  set(flags -Wall -Wextra -Wconversion)
  if(SORTLAB_WERROR)
    list(APPEND flags -Werror)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
  endif()
  list(JOIN flags , host_flags)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_flags}>")
endfunction()

# Adds the listed sources to `target`. A *_isa.c file is compiled once per instruction set level
# (see support/isa.h); *.cu files are omitted from a build without CUDA.
function(sortlab_sources target)
  set(sources ${ARGN})
  if(NOT SORTLAB_HAVE_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "_isa\\.c$")
  list(FILTER sources EXCLUDE REGEX "_isa\\.c$")
  target_sources(${target} PRIVATE ${sources})
  sortlab_configure(${target})
  sortlab_warnings(${target})
  if(NOT kernels)
    return()
  endif()
  foreach(level ${SORTLAB_ISA_LEVELS})
    set(objects ${target}_${level})
    add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${kernels})
    sortlab_configure(${objects})
    sortlab_warnings(${objects})
    target_compile_definitions(${objects} PRIVATE SL_ISA_LEVEL=${level})
    target_compile_options(${objects} PRIVATE ${SORTLAB_ISA_FLAGS_${level}} -Wno-psabi)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

# Defines the internal library sl_NAME. The command and the tests link the internal libraries, and
# the public libraries are built from them (see PublicLibraries.cmake).
function(sortlab_library name)
  add_library(sl_${name} STATIC EXCLUDE_FROM_ALL)
  sortlab_sources(sl_${name} ${ARGN})
endfunction()

# Generates embedded.h for `target`, with the paths and contents of the files that NVRTC compiles.
# The paths are relative to the project root, as in an #include.
function(sortlab_embed target)
  foreach(path ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
    file(READ ${PROJECT_SOURCE_DIR}/${path} text HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" text ${text})
    string(APPEND paths "\"${path}\", ")
    string(APPEND texts "\"${text}\", ")
  endforeach()
  file(CONFIGURE OUTPUT embedded.h CONTENT
    "static const char *const embedded_paths[] = {@paths@}, *const embedded_texts[] = {@texts@};\n")
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
