# One executable for each harness, in fuzzers/ of the build folder. The target `fuzzers` builds all.
add_custom_target(fuzzers)

if(STRIDEWISE_SUITE)
  add_library(stridewise_harness_main OBJECT main.cpp sanitizer_options.cpp)
  stridewise_suite_code(stridewise_harness_main)
  target_include_directories(stridewise_harness_main PUBLIC ${PROJECT_SOURCE_DIR})
  set(engine stridewise_harness_main stridewise_libfuzzer)
  set(coverage -fsanitize=fuzzer-no-link)
else()
  separate_arguments(engine UNIX_COMMAND "${STRIDEWISE_FUZZING_ENGINE}")
endif()

function(stridewise_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;LIBRARIES")
  add_executable(fuzz_${name} ${fuzzer_SOURCES})
  stridewise_defaults(fuzz_${name})
  stridewise_sanitize(fuzz_${name})
  target_compile_options(fuzz_${name} PRIVATE ${coverage} -Wno-sign-conversion)
  target_link_libraries(fuzz_${name} PRIVATE ${engine} ${fuzzer_LIBRARIES})
  target_link_options(fuzz_${name} PRIVATE LINKER:--gc-sections)
  set_target_properties(fuzz_${name} PROPERTIES
    LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

# The operators share one compiled harness; each adds only its name.
add_library(stridewise_operator_harness OBJECT operator.cpp)
stridewise_suite_code(stridewise_operator_harness)
target_link_libraries(stridewise_operator_harness PUBLIC stridewise_fuzz)
foreach(stem IN LISTS STRIDEWISE_SPEC_STEMS STRIDEWISE_FAMILY_STEMS)
  file(CONFIGURE OUTPUT ${stem}.c CONTENT "const char stridewise_fuzzed_spec[] = \"${stem}\";\n")
endforeach()
foreach(stem IN LISTS STRIDEWISE_SPEC_STEMS)
  stridewise_add_fuzzer(${stem}
    SOURCES ${CMAKE_CURRENT_BINARY_DIR}/${stem}.c
    LIBRARIES stridewise_operator_harness stridewise_adapter)
endforeach()

if(STRIDEWISE_SUITE AND STRIDEWISE_TESTS)
  # The tests need a harness that can fail: that of permute_copy, on the planted kernels.
  stridewise_add_fuzzer(planted
    SOURCES ${CMAKE_CURRENT_BINARY_DIR}/permute_copy.c $<TARGET_OBJECTS:stridewise_planted>
    LIBRARIES stridewise_operator_harness)
  set_target_properties(fuzz_planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)

  # The library has no kernels that compute, so the harness of each such family gets the test ones.
  foreach(stem IN LISTS STRIDEWISE_FAMILY_STEMS)
    stridewise_add_fuzzer(${stem}
      SOURCES ${CMAKE_CURRENT_BINARY_DIR}/${stem}.c $<TARGET_OBJECTS:stridewise_numeric>
      LIBRARIES stridewise_operator_harness)
    set_target_properties(fuzz_${stem} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)
  endforeach()
endif()

stridewise_add_fuzzer(dim_order SOURCES dim_order.cpp LIBRARIES stridewise stridewise_oracles)
stridewise_add_fuzzer(tensor_lifetime SOURCES tensor_lifetime.cpp LIBRARIES stridewise stridewise_oracles)
if(STRIDEWISE_SUITE)
  stridewise_add_fuzzer(empty_harness SOURCES empty.cpp)
endif()

# Here the parser is the code under test, so it gets an instrumented copy of its own.
file(GLOB parser_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/oracles/case/*.cpp)
stridewise_add_fuzzer(case_parser SOURCES case_parser.cpp ${parser_sources} LIBRARIES stridewise_oracles)
target_compile_definitions(fuzz_case_parser PRIVATE _GLIBCXX_ASSERTIONS)
set_target_properties(fuzz_case_parser PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(case_parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
