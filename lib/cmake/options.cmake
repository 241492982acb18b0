# The library's options, whether it is built by itself or from the top project.

option(STRIDEWISE_SIMD "Use Highway's vector code; OFF gives small scalar code with no dependency" ON)
option(STRIDEWISE_STATIC_DISPATCH "Use only the compiler's instruction set, and only Highway's headers" OFF)
option(STRIDEWISE_TESTS "Build the tests" OFF)
option(STRIDEWISE_SANITIZE "Build the kernels with sanitizers and fuzzing coverage (needs clang)" OFF)
option(STRIDEWISE_WERROR "Treat warnings as errors" OFF)
option(STRIDEWISE_INSTALL "Add the rules for installing and packing" ${PROJECT_IS_TOP_LEVEL})

if(STRIDEWISE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()
