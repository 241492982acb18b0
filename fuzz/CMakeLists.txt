add_library(stridewise_fuzz STATIC engine.cpp mutator.cpp)
stridewise_suite_code(stridewise_fuzz)
target_link_libraries(stridewise_fuzz PUBLIC stridewise_oracles)

if(STRIDEWISE_SUITE)
  # libFuzzer without its main(), so that the gate and the harnesses can have their own.
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
    OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT EXISTS "${libfuzzer}")
    message(FATAL_ERROR "The suite needs clang and its libFuzzer (Debian: clang-19 libclang-rt-19-dev)")
  endif()
  add_library(stridewise_libfuzzer INTERFACE)
  target_link_libraries(stridewise_libfuzzer INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${libfuzzer}>")
else()
  # An outside build gives its flags to all code, but only the kernels' coverage should steer it.
  target_compile_options(stridewise_oracles PRIVATE -fno-sanitize=fuzzer-no-link)
  target_compile_options(stridewise_fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
endif()

add_subdirectory(harnesses)
