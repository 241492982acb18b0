# The same faulty kernels as users' targets come: with sanitizers and coverage, and with neither.
foreach(name IN ITEMS faulty faulty_plain)
  add_library(stridewise_${name} MODULE misbehaviour.cpp narrow_faults.cpp target.cpp)
  stridewise_defaults(stridewise_${name})
  target_link_libraries(stridewise_${name} PRIVATE stridewise::target)
  set_target_properties(stridewise_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)
endforeach()
target_compile_options(stridewise_faulty PRIVATE
  ${STRIDEWISE_SANITIZER_FLAGS} -fsanitize=fuzzer-no-link -fno-omit-frame-pointer)

# And as a server.
add_executable(stridewise_faulty_server
  $<TARGET_OBJECTS:stridewise_faulty_plain> ${PROJECT_SOURCE_DIR}/oracles/target/server/server.c)
stridewise_defaults(stridewise_faulty_server)
target_link_libraries(stridewise_faulty_server PRIVATE stridewise::target)
set_target_properties(stridewise_faulty_server PROPERTIES LINKER_LANGUAGE CXX
  OUTPUT_NAME faulty_server RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)
