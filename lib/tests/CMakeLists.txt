function(stridewise_library_test name)
  add_executable(${name} ${ARGN})
  stridewise_defaults(${name})
  stridewise_sanitize(${name})
  # Tests spend their time in the compiler, not in running.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE stridewise_internal GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

stridewise_library_test(library_api_test operators_test.cpp refusal_test.cpp tensor_test.cpp)
stridewise_library_test(library_kernel_test arithmetic_test.cpp conversion_test.cpp
  data_movement_test.cpp permute_plan_test.cpp)

stridewise_library_test(library_engine_test engine_test.cpp join_test.cpp plan_test.cpp)
# Its naive loop moves hundreds of megabytes.
set_source_files_properties(engine_test.cpp PROPERTIES COMPILE_OPTIONS -O1)

find_library(PTHREADPOOL_LIBRARY pthreadpool REQUIRED)
stridewise_library_test(library_threads_test threads_test.cpp)
target_link_libraries(library_threads_test PRIVATE ${PTHREADPOOL_LIBRARY})

add_library(stridewise_allocation_count STATIC allocation_count.cpp)
stridewise_defaults(stridewise_allocation_count)
stridewise_sanitize(stridewise_allocation_count)

stridewise_library_test(library_allocation_test allocation_test.cpp)
target_link_libraries(library_allocation_test PRIVATE stridewise_allocation_count)
stridewise_library_test(library_example_test consumer/main.cpp)

# Unoptimised and in few units, since what is tested is the build.
function(stridewise_consumer_test name compiler)
  add_test(NAME library_consumer_${name} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${CMAKE_CURRENT_BINARY_DIR}/consumer_${name}
    --build-generator ${CMAKE_GENERATOR} --build-noclean
    --build-options -DCMAKE_CXX_COMPILER=${compiler} -DCMAKE_CXX_FLAGS=-O0 -DCMAKE_UNITY_BUILD=ON
      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} -DSTRIDEWISE_WERROR=ON ${ARGN}
    --test-command consumer)
endfunction()

stridewise_consumer_test(gcc g++ -DADDED_FOLDER=${PROJECT_SOURCE_DIR})
stridewise_consumer_test(clang clang++-19 -DSTRIDEWISE_STATIC_DISPATCH=ON
  -DADDED_FOLDER=${CMAKE_CURRENT_SOURCE_DIR}/..)

add_test(NAME library_alone COMMAND ${CMAKE_COMMAND} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/alone
  -DCOMPILER=g++ -P ${CMAKE_CURRENT_SOURCE_DIR}/build_alone.cmake)
set_tests_properties(library_alone PROPERTIES ENVIRONMENT
  "CMAKE_GENERATOR=${CMAKE_GENERATOR};CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}")
