cmake_minimum_required(VERSION 3.25)
project(stridewise VERSION 0.1.0 LANGUAGES C CXX)

option(STRIDEWISE_SIMD "Use Highway's vector code; OFF gives small scalar code with no dependency" ON)
option(STRIDEWISE_STATIC_DISPATCH "Use only the compiler's instruction set, and only Highway's headers" OFF)
option(STRIDEWISE_ADAPTER "Build the library as a target for the suite" OFF)
option(STRIDEWISE_SUITE "Build the verification suite (needs clang)" OFF)
option(STRIDEWISE_TESTS "Build the tests" OFF)
option(STRIDEWISE_BENCH "Build the benchmarks" OFF)
option(STRIDEWISE_SANITIZE "Build the kernels with sanitizers and fuzzing coverage (needs clang)" OFF)
option(STRIDEWISE_SANITIZE_SUITE "Build the suite's own code with ASan too" OFF)
option(STRIDEWISE_WERROR "Treat warnings as errors" OFF)

include(ci/cmake/flags.cmake)

if(STRIDEWISE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

# The C header is all that the kernels' adapter and the suite have in common.
add_library(stridewise_target_interface INTERFACE)
add_library(stridewise::target ALIAS stridewise_target_interface)
target_include_directories(stridewise_target_interface INTERFACE oracles/target/include)

add_subdirectory(lib)
if(STRIDEWISE_SUITE OR STRIDEWISE_BENCH)
  add_subdirectory(oracles)
endif()
if(STRIDEWISE_BENCH)
  add_subdirectory(ci/bench)
endif()
