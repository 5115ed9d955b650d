# The public libraries. Each is one object file, partially linked from internal libraries, in which
# objcopy makes every symbol local except the exported ones. A static library therefore hides the
# same symbols as a shared one, and changing BUILD_SHARED_LIBS recompiles nothing.

# sortlab_add_public_library(NAME DESCRIPTION
#   FROM internal...       The first is linked whole; the others resolve its undefined symbols.
#   EXPORTS pattern        The symbols that stay global, in addition to sortlab_get_version.
#   [REQUIRES public...]   Public libraries whose types its headers use.
#   [LINKS library...]     External libraries, by name or path.)
function(sortlab_add_public_library name description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXPORTS "FROM;REQUIRES;LINKS")
  set(target sortlab_${name})
  set(object ${PROJECT_BINARY_DIR}/lib/${target}.o)
  list(TRANSFORM arg_FROM REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  list(POP_FRONT archives primary_archive)
  # -d allocates OpenMP's locks, which are common symbols and could not otherwise be made local.
  # .group is removed so that the linker cannot merge C++ template instances with the user's.
  add_custom_command(OUTPUT ${object} DEPENDS ${arg_FROM} VERBATIM
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,-d -Wl,-u,sortlab_get_version -o ${object}
      -Wl,--whole-archive ${primary_archive} -Wl,--no-whole-archive ${archives}
    COMMAND ${CMAKE_OBJCOPY} --remove-section=.group --keep-global-symbol=sortlab_get_version
      --wildcard --keep-global-symbol=${arg_EXPORTS} ${object})

  add_library(${target} ${object})
  add_library(sortlab::${name} ALIAS ${target})
  if(NOT SORTLAB_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} LINKER_LANGUAGE C
    INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)

  # Library names and paths, not imported targets, so that a user's project need not find packages
  # or enable languages. A library in an implicit link directory is named without its path,
  # which stays valid after an upgrade.
  set(link_libraries)
  foreach(library ${arg_LINKS} ${OpenMP_C_LIBRARIES} m)
    cmake_path(GET library PARENT_PATH directory)
    if(directory IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
      string(REGEX REPLACE ".*/lib([^/.]+)\\.[^/]+$" "\\1" library ${library})
    endif()
    list(APPEND link_libraries ${library})
  endforeach()
  # Without -l, a name could match one of the user's targets.
  list(TRANSFORM link_libraries PREPEND -l REGEX "^[^/]+$")
  list(TRANSFORM arg_REQUIRES PREPEND sortlab_ OUTPUT_VARIABLE required_targets)
  target_link_libraries(${target} PUBLIC ${required_targets} PRIVATE ${link_libraries})

  # For the pkg-config files.
  set_target_properties(${target} PROPERTIES
    SORTLAB_DESCRIPTION ${description} SORTLAB_REQUIRES "${required_targets}"
    SORTLAB_LINK_LIBRARIES "${link_libraries}")
  set(SORTLAB_PUBLIC_LIBRARIES ${SORTLAB_PUBLIC_LIBRARIES} ${target} PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(SORTLAB_PUBLIC_LIBRARIES)
set(cuda_runtime)
set(jit_library)
if(SORTLAB_HAVE_CUDA)
  get_target_property(cuda_runtime CUDA::cudart_static IMPORTED_LOCATION)
  list(APPEND cuda_runtime stdc++ dl rt pthread)
  set(jit_library sl_jit)
endif()

sortlab_add_public_library(counting "Sorts records by an integer key"
  FROM sl_counting sl_support EXPORTS sortlab_*)

sortlab_add_public_library(counting_gpu "Sorts records by an integer key, on a GPU"
  FROM sl_counting_gpu sl_counting sl_device sl_support EXPORTS sortlab_gpu_*
  LINKS ${cuda_runtime})

if(NOT SORTLAB_TOOL)
  return()
endif()

sortlab_add_public_library(networks "Builds, proves, converts and runs comparator networks"
  FROM sl_networks sl_support EXPORTS sortlab_*
  LINKS ${JANSSON_LINK_LIBRARIES} ${CADICAL_LIBRARY} stdc++)

sortlab_add_public_library(gpu "Runs comparator networks on a GPU"
  FROM sl_rows_gpu sl_networks ${jit_library} sl_device sl_support EXPORTS sortlab_gpu_*
  REQUIRES networks LINKS ${cuda_runtime})

sortlab_add_public_library(enumerate "Counts the steps of compare-exchange schemes exactly"
  FROM sl_enumerate sl_enumerate_gpu ${jit_library} sl_device sl_support EXPORTS sortlab_*
  REQUIRES networks LINKS ${JANSSON_LINK_LIBRARIES} atomic ${cuda_runtime})
# Its public types contain GMP integers and rationals.
target_link_libraries(sortlab_enumerate PUBLIC ${GMP_LINK_LIBRARIES})
target_include_directories(sortlab_enumerate INTERFACE ${GMP_INCLUDE_DIRS})
set_property(TARGET sortlab_enumerate APPEND PROPERTY SORTLAB_REQUIRES gmp)
