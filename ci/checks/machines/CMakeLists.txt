# The oracles and the library in one program that needs only the standard library.
add_executable(stridewise_runner runner.cpp ${PROJECT_SOURCE_DIR}/properties/survey.cpp)
stridewise_suite_code(stridewise_runner)
target_link_libraries(stridewise_runner PRIVATE stridewise_oracles stridewise_adapter)
set_target_properties(stridewise_runner PROPERTIES
  OUTPUT_NAME runner RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# With 32-bit sizes, a conversion that loses bits is the bug to look for. Traps need no runtime.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(checks signed-integer-overflow,unsigned-integer-overflow,implicit-conversion)
  target_compile_options(stridewise PRIVATE -fsanitize=${checks} -fsanitize-trap=${checks}
    -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/lib/cmake/system_headers.ignorelist)
endif()
