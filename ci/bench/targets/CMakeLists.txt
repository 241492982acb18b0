# Each implementation is a target of the suite, so it can be judged before it is timed.

function(stridewise_bench_target name source)
  add_library(bench_target_${name} MODULE EXCLUDE_FROM_ALL entry.cpp ${source})
  stridewise_defaults(bench_target_${name})
  target_include_directories(bench_target_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(bench_target_${name} PRIVATE stridewise::target ${ARGN})
  set_target_properties(bench_target_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench_targets
    CXX_VISIBILITY_PRESET hidden)
  target_link_options(bench_target_${name} PRIVATE LINKER:--exclude-libs,ALL)
endfunction()

stridewise_bench_target(stridewise stridewise.cpp stridewise_adapter stridewise_internal)
target_compile_definitions(bench_target_stridewise PRIVATE BENCH_THREADS=1)

# The others are built on request, each if its library is installed. `run` installs them all.
add_custom_target(stridewise_peers)

stridewise_bench_target(kept-plan kept_plan.cpp stridewise_adapter stridewise_internal)
add_dependencies(stridewise_peers bench_target_kept-plan)

find_library(PTHREADPOOL_LIBRARY pthreadpool)
if(PTHREADPOOL_LIBRARY)
  stridewise_bench_target(two-threads stridewise.cpp
    stridewise_adapter stridewise_internal ${PTHREADPOOL_LIBRARY})
  target_compile_definitions(bench_target_two-threads PRIVATE BENCH_THREADS=2)
  add_dependencies(stridewise_peers bench_target_two-threads)
endif()

find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  stridewise_bench_target(eigen eigen.cpp Eigen3::Eigen)
  target_compile_options(bench_target_eigen PRIVATE -march=native)
  add_dependencies(stridewise_peers bench_target_eigen)
endif()

find_library(DNNL_LIBRARY dnnl)
find_path(DNNL_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
if(DNNL_LIBRARY AND DNNL_INCLUDE_DIR)
  stridewise_bench_target(onednn onednn.cpp ${DNNL_LIBRARY})
  target_include_directories(bench_target_onednn SYSTEM PRIVATE ${DNNL_INCLUDE_DIR})
  add_dependencies(stridewise_peers bench_target_onednn)
endif()

# ExecuTorch's wheel has XNNPACK inside; an installation from source may not.
stridewise_bench_target(xnnpack xnnpack.cpp)
cmake_path(SET xnnpack NORMALIZE "${executorch_DIR}/../../libexecutorch_backend_xnnpack.so")
if(EXISTS ${xnnpack})
  target_link_libraries(bench_target_xnnpack PRIVATE ${xnnpack})
  add_dependencies(stridewise_peers bench_target_xnnpack)
endif()
