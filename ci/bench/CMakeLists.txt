find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(targets)
if(TARGET stridewise::executorch)
  add_subdirectory(models)
endif()

add_executable(stridewise_bench buffers.cpp main.cpp timed_target.cpp timing.cpp workload.cpp)
stridewise_suite_code(stridewise_bench)
target_link_libraries(stridewise_bench PRIVATE
  stridewise_oracles benchmark::benchmark CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(stridewise_bench PRIVATE
  STRIDEWISE_LIBRARY_TARGET="$<TARGET_FILE:bench_target_stridewise>"
  STRIDEWISE_MODEL_CASES="${PROJECT_SOURCE_DIR}/corpus/models")
add_dependencies(stridewise_bench bench_target_stridewise)
set_target_properties(stridewise_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# footprint/measure builds these for other machines. This target lets the linters see them.
add_library(footprint_sources OBJECT EXCLUDE_FROM_ALL footprint/code.cpp footprint/stack.cpp)
stridewise_defaults(footprint_sources)
target_link_libraries(footprint_sources PRIVATE stridewise::stridewise)
