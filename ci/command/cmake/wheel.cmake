# Installs the command, with all that it reads, in the folder of the Python package.

# A machine with no compiler cannot build the adapter for ExecuTorch, so the wheel brings one.
set(prebuilt ${PROJECT_BINARY_DIR}/prebuilt.so)
add_custom_target(stridewise_prebuilt_executorch VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH --unset=PYTHONNOUSERSITE
    bash -c [["$0" movable | xargs -I{} cp {} "$1"; test -f "$1" || echo "The wheel will compile its adapter for ExecuTorch when that is first used."]]
    ${PROJECT_SOURCE_DIR}/ci/targets/executorch/installation ${prebuilt})

install(TARGETS stridewise_command stridewise_guard DESTINATION stridewise COMPONENT wheel)
install(DIRECTORY ${STRIDEWISE_BUNDLED_FOLDERS} docs DESTINATION stridewise COMPONENT wheel
  PATTERN prepare EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${prebuilt} DESTINATION stridewise/executorch COMPONENT wheel OPTIONAL)
