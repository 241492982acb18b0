# The reader is the code under test, so its fuzzer has an instrumented copy of it.
find_package(FlatBuffers CONFIG REQUIRED NAMES FlatBuffers flatbuffers)
file(GLOB reader CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ci/command/model/*.cpp)
add_executable(fuzz_program_reader EXCLUDE_FROM_ALL program_reader.cpp ${reader})
stridewise_defaults(fuzz_program_reader)
stridewise_sanitize(fuzz_program_reader)
target_compile_options(fuzz_program_reader PRIVATE -fsanitize=fuzzer-no-link -Wno-sign-conversion)
target_compile_definitions(fuzz_program_reader PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(fuzz_program_reader PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_program_reader PRIVATE stridewise_oracles flatbuffers::flatbuffers)
set_target_properties(fuzz_program_reader PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
