# Each contestant is a target of the suite, so it can be judged before it is timed.

function(stridewise_contestant name source)
  add_library(contestant_${name} MODULE EXCLUDE_FROM_ALL entry.cpp ${source})
  stridewise_defaults(contestant_${name})
  target_include_directories(contestant_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(contestant_${name} PRIVATE stridewise::target ${ARGN})
  set_target_properties(contestant_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/contestants
    CXX_VISIBILITY_PRESET hidden)
  target_link_options(contestant_${name} PRIVATE LINKER:--exclude-libs,ALL)
endfunction()

stridewise_contestant(stridewise stridewise.cpp stridewise_adapter stridewise_internal)
target_compile_definitions(contestant_stridewise PRIVATE CONTESTANT_THREADS=1)

# The others are built on request, each if its library is installed. `run` installs them all.
add_custom_target(stridewise_peers)

find_library(PTHREADPOOL_LIBRARY pthreadpool)
if(PTHREADPOOL_LIBRARY)
  stridewise_contestant(two-threads stridewise.cpp
    stridewise_adapter stridewise_internal ${PTHREADPOOL_LIBRARY})
  target_compile_definitions(contestant_two-threads PRIVATE CONTESTANT_THREADS=2)
  add_dependencies(stridewise_peers contestant_two-threads)
endif()

find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  stridewise_contestant(eigen eigen.cpp Eigen3::Eigen)
  target_compile_options(contestant_eigen PRIVATE -march=native)
  add_dependencies(stridewise_peers contestant_eigen)
endif()

find_library(DNNL_LIBRARY dnnl)
find_path(DNNL_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
if(DNNL_LIBRARY AND DNNL_INCLUDE_DIR)
  stridewise_contestant(onednn onednn.cpp ${DNNL_LIBRARY})
  target_include_directories(contestant_onednn SYSTEM PRIVATE ${DNNL_INCLUDE_DIR})
  add_dependencies(stridewise_peers contestant_onednn)
endif()

# ExecuTorch's wheel has XNNPACK inside; an installation from source may not.
stridewise_contestant(xnnpack xnnpack.cpp)
cmake_path(SET xnnpack NORMALIZE "${executorch_DIR}/../../libexecutorch_backend_xnnpack.so")
if(EXISTS ${xnnpack})
  target_link_libraries(contestant_xnnpack PRIVATE ${xnnpack})
  add_dependencies(stridewise_peers contestant_xnnpack)
endif()
