# The Python package's guarded memory, and the package itself beside the command.
add_library(stridewise_guard MODULE guard.c)
target_compile_options(stridewise_guard PRIVATE -O2 -Wall -Wextra $<$<BOOL:${STRIDEWISE_WERROR}>:-Werror>)
set_target_properties(stridewise_guard PROPERTIES
  OUTPUT_NAME guard LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(stridewise_command stridewise_guard)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stridewise ${PROJECT_BINARY_DIR}/python/stridewise SYMBOLIC)
