# The library's binding linked with the server, for builds that the command cannot load.
add_executable(stridewise_server ${PROJECT_SOURCE_DIR}/oracles/target/server/server.c)
stridewise_defaults(stridewise_server)
target_link_libraries(stridewise_server PRIVATE stridewise_adapter)
set_target_properties(stridewise_server PROPERTIES
  OUTPUT_NAME native RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)

# With 32-bit sizes, a conversion that loses bits is the bug to look for. Traps need no runtime.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(checks signed-integer-overflow,unsigned-integer-overflow,implicit-conversion)
  target_compile_options(stridewise PRIVATE -fsanitize=${checks} -fsanitize-trap=${checks}
    -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/lib/cmake/system_headers.ignorelist)
endif()
