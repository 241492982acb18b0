function(stridewise_library_test name)
  add_executable(${name} ${ARGN})
  stridewise_defaults(${name})
  stridewise_sanitize(${name})
  # Tests spend their time in the compiler, not in running.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE stridewise_internal GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

stridewise_library_test(library_api_test operators_test.cpp tensor_test.cpp)
stridewise_library_test(library_kernel_test conversion_test.cpp data_movement_test.cpp)

set(STRIDEWISE_ENGINE_TEST_COPIES 4000 CACHE STRING "Random copies for each instruction set")
stridewise_library_test(library_engine_test engine_test.cpp)
target_compile_definitions(library_engine_test PRIVATE ENGINE_TEST_COPIES=${STRIDEWISE_ENGINE_TEST_COPIES})
# Its naive loop moves hundreds of megabytes.
target_compile_options(library_engine_test PRIVATE -O1)
