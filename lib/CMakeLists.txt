# The kernel library. It needs nothing outside this folder, which may be built as a project.
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME STREQUAL "stridewise")
  include(cmake/version.cmake)
  project(stridewise VERSION ${STRIDEWISE_VERSION} LANGUAGES C CXX
    DESCRIPTION "Tensor kernels that are right in every dim order")
  include(cmake/options.cmake)
  include(cmake/flags.cmake)
endif()

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS convert/*.cpp ops/*.cpp)
file(GLOB tensor CONFIGURE_DEPENDS tensor/*.cpp)
file(GLOB arithmetic CONFIGURE_DEPENDS elementwise/*.cpp rows/*.cpp tiles/*.cpp)
set(vector_code copy/vector/backends.cpp elementwise/vector/vector_loops.cpp rows/vector/vector_loops.cpp)
set(engine copy/copy.cpp copy/join.cpp copy/problem.cpp copy/scalar.cpp copy/tasks.cpp)
if(STRIDEWISE_SIMD)
  list(APPEND engine copy/blocks.cpp copy/plan/plan.cpp copy/plan/shuffle_table.cpp
    copy/plan/tiling.cpp ${vector_code})
endif()

add_library(stridewise STATIC ${tensor} ${kernels} ${arithmetic} ${engine})
add_library(stridewise::stridewise ALIAS stridewise)
stridewise_defaults(stridewise)
stridewise_instrument(stridewise)
target_include_directories(stridewise PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_compile_options(stridewise PRIVATE -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
# Most loops here turn a handful of times, and those that gain from unrolling ask for it.
target_compile_options(stridewise PRIVATE -fno-unroll-loops)
# No kernel reads errno, and setting it would keep square roots out of vectors.
target_compile_options(stridewise PRIVATE -fno-math-errno)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  set_target_properties(stridewise PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

set(simd_definition STRIDEWISE_SIMD=$<BOOL:${STRIDEWISE_SIMD}>)
target_compile_definitions(stridewise PRIVATE ${simd_definition})
if(STRIDEWISE_SIMD)
  include(cmake/highway.cmake)
endif()

# A parent project that chose no optimisation level still gets fast kernels.
if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  set(default_optimisation $<$<CONFIG:>:-O2 -DNDEBUG>)
endif()
target_compile_options(stridewise PRIVATE ${default_optimisation})

# These loops are in vectors already, so the compiler's own attempts would only cost time.
set(vector_options -fno-tree-vectorize -fno-tree-slp-vectorize)
if(STRIDEWISE_SANITIZE)
  # The vector loops touch only bytes, whose every access ASan checks; UBSan's checks of the same
  # pointers would treble the time to compile them. One counter for each is all that guides a fuzzer.
  list(APPEND vector_options
    -fno-sanitize=alignment,null,nonnull-attribute,object-size,pointer-overflow,fuzzer-no-link
    -fsanitize-coverage=func,inline-8bit-counters,pc-table)
  # Checks as calls, and the quick code generator, nearly halve that time again.
  list(APPEND vector_options -fsanitize-address-outline-instrumentation
    -fno-sanitize-address-use-after-scope -mllvm=-fast-isel -mllvm=-optimize-regalloc=false
    -mllvm=-disable-lsr)
endif()
if(STRIDEWISE_WERROR AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Highway includes the vector code. Warnings, linters and coverage skip what a system header includes.
  list(APPEND vector_options --no-system-header-prefix=hwy/foreach_target.h)
endif()
set_source_files_properties(${vector_code} PROPERTIES COMPILE_OPTIONS "${vector_options}")

# The project's own builds compile the kernels together: most of a small file's cost is its headers.
if(STRIDEWISE_ADAPTER OR CMAKE_UNITY_BUILD)
  set_target_properties(stridewise PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${kernels} PROPERTIES UNITY_GROUP kernels)
  set_source_files_properties(${arithmetic} PROPERTIES UNITY_GROUP arithmetic)
endif()

# The library with its private headers, for its adapter and tests.
add_library(stridewise_internal INTERFACE)
target_include_directories(stridewise_internal INTERFACE .)
target_compile_definitions(stridewise_internal INTERFACE ${simd_definition})
target_link_libraries(stridewise_internal INTERFACE stridewise)

if(executorch_DIR OR TARGET executorch_core)
  add_subdirectory(bindings/executorch)
endif()
if(STRIDEWISE_TESTS)
  add_subdirectory(tests)
endif()
if(STRIDEWISE_INSTALL AND PROJECT_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/install.cmake)
endif()
