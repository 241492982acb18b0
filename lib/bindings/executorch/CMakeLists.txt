# stridewise::executorch, the library's kernels in ExecuTorch's calling convention.
include(../../cmake/stridewise-executorch.cmake)

add_library(stridewise_executorch_kernels STATIC frame.cpp kernels.cpp)
add_library(stridewise::executorch ALIAS stridewise_executorch_kernels)
stridewise_defaults(stridewise_executorch_kernels)
stridewise_instrument(stridewise_executorch_kernels)
# Its header is C++17, as ExecuTorch's are.
set_target_properties(stridewise_executorch_kernels PROPERTIES
  EXPORT_NAME executorch INTERFACE_COMPILE_FEATURES cxx_std_17)
# A parent project that does not link it is not made to compile it against its own ExecuTorch.
if(NOT STRIDEWISE_INSTALL)
  set_target_properties(stridewise_executorch_kernels PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  set_target_properties(stridewise_executorch_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
target_include_directories(stridewise_executorch_kernels
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ../..)
target_compile_definitions(stridewise_executorch_kernels PRIVATE ${simd_definition})
target_compile_options(stridewise_executorch_kernels PRIVATE -fno-exceptions ${default_optimisation})

stridewise_find_executorch(stridewise_executorch_runtime)
target_link_libraries(stridewise_executorch_kernels
  PUBLIC $<BUILD_INTERFACE:stridewise_executorch_runtime> PRIVATE stridewise)
