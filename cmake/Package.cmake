# The Debian packages. sortlab-mpi is separate, so that the main package does not depend on MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The sortlab project")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_SORTLAB_PACKAGE_NAME sortlab)
set(CPACK_DEBIAN_SORTLAB_DESCRIPTION "The command, and the C libraries with their headers.")
# The headers include gmp.h, and users of a static library must link its dependencies.
set(CPACK_DEBIAN_SORTLAB_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, libgmp-dev")
if(NOT BUILD_SHARED_LIBS)
  string(APPEND CPACK_DEBIAN_SORTLAB_PACKAGE_DEPENDS ", libjansson-dev, libcadical-dev")
endif()

set(CPACK_DEBIAN_MPI_DESCRIPTION "The command sortlab-mpi, which counts steps on many machines.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "sortlab (= ${PROJECT_VERSION}), mpi-default-bin")

include(CPack)
