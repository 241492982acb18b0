file(GLOB kernels CONFIGURE_DEPENDS ops/*.cpp ops/checks/*.cpp)
file(GLOB tensor CONFIGURE_DEPENDS tensor/*.cpp)
set(engine copy/copy.cpp copy/problem.cpp copy/scalar.cpp)

add_library(stridewise STATIC ${tensor} ${kernels} ${engine})
add_library(stridewise::stridewise ALIAS stridewise)
stridewise_defaults(stridewise)
stridewise_instrument(stridewise)
target_include_directories(stridewise PUBLIC include PRIVATE .)
target_compile_options(stridewise PRIVATE -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  set_target_properties(stridewise PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

# A parent project that chose no optimisation level still gets fast kernels.
if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  target_compile_options(stridewise PRIVATE $<$<CONFIG:>:-O2 -DNDEBUG>)
endif()

# Tracing each comparison of a copy loop would slow large cases, and guide no fuzzer.
if(STRIDEWISE_SANITIZE)
  set_source_files_properties(${engine} PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()

# The library with its private headers, for its adapter and tests.
add_library(stridewise_internal INTERFACE)
target_include_directories(stridewise_internal INTERFACE .)
target_link_libraries(stridewise_internal INTERFACE stridewise)

if(STRIDEWISE_ADAPTER)
  add_subdirectory(adapter)
endif()
if(STRIDEWISE_TESTS)
  add_subdirectory(tests)
endif()
