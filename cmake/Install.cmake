# The install rules. The installed tree is relocatable.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sortlab)

install(DIRECTORY include/sortlab TYPE INCLUDE)
install(TARGETS ${SORTLAB_PUBLIC_LIBRARIES} EXPORT sortlab
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/sortlab)
install(EXPORT sortlab NAMESPACE sortlab:: FILE sortlab-targets.cmake
  DESTINATION ${package_directory})
file(CONFIGURE OUTPUT package/sortlab-config.cmake @ONLY CONTENT [[
set(SORTLAB_HAVE_CUDA @SORTLAB_HAVE_CUDA@)
include("${CMAKE_CURRENT_LIST_DIR}/sortlab-targets.cmake")
]])
write_basic_package_version_file(package/sortlab-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_directory})

function(sortlab_install_pkg_config target)
  get_target_property(description ${target} SORTLAB_DESCRIPTION)
  get_target_property(requires ${target} SORTLAB_REQUIRES)
  list(JOIN requires " " requires)
  # Either static or shared libraries are installed, never both. A static library's dependencies
  # therefore go in Libs, not Libs.private: `pkg-config --libs` must work without --static.
  set(link_libraries)
  if(NOT BUILD_SHARED_LIBS)
    get_target_property(link_libraries ${target} SORTLAB_LINK_LIBRARIES)
    list(TRANSFORM link_libraries REPLACE "^(/.*)/lib([^/.]+)\\.[^/]+$" "-L\\1 -l\\2")
    list(JOIN link_libraries " " link_libraries)
  endif()
  file(RELATIVE_PATH includedir
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/sortlab.pc.in lib/${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/lib/${target}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

foreach(target ${SORTLAB_PUBLIC_LIBRARIES})
  sortlab_install_pkg_config(${target})
endforeach()

if(NOT SORTLAB_TOOL)
  return()
endif()

install(TARGETS sortlab)
if(TARGET sortlab-mpi)
  install(TARGETS sortlab-mpi COMPONENT mpi)
endif()

add_custom_command(OUTPUT sortlab.1 sortlab.bash DEPENDS sortlab VERBATIM
  COMMAND sortlab --man-page > sortlab.1
  COMMAND sortlab --bash-completion > sortlab.bash)
add_custom_target(sortlab_manual ALL DEPENDS sortlab.1 sortlab.bash)
install(FILES ${PROJECT_BINARY_DIR}/sortlab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/sortlab.bash RENAME sortlab
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
