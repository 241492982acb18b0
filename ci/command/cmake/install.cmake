# Installs the command in one folder with all that it reads, laid out as in the build folder, and a
# link to it among the programs.

set(home ${CMAKE_INSTALL_LIBDIR}/stridewise)
install(TARGETS stridewise_command stridewise_guard DESTINATION ${home})
install(DIRECTORY ci/command/python/stridewise DESTINATION ${home}/python PATTERN __pycache__ EXCLUDE)
install(TARGETS stridewise_planted DESTINATION ${home}/targets)
if(STRIDEWISE_ADAPTER)
  install(TARGETS stridewise_native DESTINATION ${home}/targets)
endif()
install(DIRECTORY ${STRIDEWISE_BUNDLED_FOLDERS} DESTINATION ${home} USE_SOURCE_PERMISSIONS
  PATTERN prepare EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

file(RELATIVE_PATH command_from_bin
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/stridewise/stridewise)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/packaging)
file(CREATE_LINK ${command_from_bin} ${PROJECT_BINARY_DIR}/packaging/stridewise SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/packaging/stridewise TYPE BIN)
