# What is installed beside the library, and the Debian packages.
install(TARGETS gridmill)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/results TYPE DOC)
if(TARGET gridmill-mpi)
  install(TARGETS gridmill-mpi COMPONENT mpi)
endif()

# A program of ours writes the manual and the completion, so a cross build needs an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  foreach(writer manual completion)
    add_executable(write_${writer} ${writer}.c)
    target_link_libraries(write_${writer} PRIVATE gridmill_harness)
  endforeach()
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/completion.bash)
  add_custom_command(OUTPUT gridmill.1 COMMAND write_manual > gridmill.1 DEPENDS write_manual)
  add_custom_command(OUTPUT gridmill.bash COMMAND write_completion ${script} > gridmill.bash
                     DEPENDS write_completion ${script})
  add_custom_target(manual ALL DEPENDS gridmill.1 gridmill.bash)

  set(here ${CMAKE_CURRENT_BINARY_DIR})
  install(FILES ${here}/gridmill.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${here}/gridmill.bash RENAME gridmill
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
  install(FILES ${here}/gridmill.bash RENAME _gridmill
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${zsh_folder})
else()
  message(WARNING "Cross-compiling without an emulator: no man page and no shell completion")
endif()

# gridmill-mpi is a package of its own, so that gridmill does not depend on MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT gridmill CACHE STRING "The Maintainer field of the .deb")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME gridmill)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_RECOMMENDS "python3, g++")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_SUGGESTS
    "nodejs, default-jdk-headless, git, linux-perf | linux-tools-generic")
set(CPACK_DEBIAN_UNSPECIFIED_DESCRIPTION
    "The gridmill program, and the C library with its headers.")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)
set(CPACK_DEBIAN_MPI_DESCRIPTION "gridmill-mpi, which solves on many machines.")
include(CPack)
