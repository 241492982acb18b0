set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
find_package(executorch CONFIG REQUIRED)

add_executable(stridewise_model_bench EXCLUDE_FROM_ALL kernel_times.cpp main.cpp measure.cpp session.cpp)
stridewise_defaults(stridewise_model_bench)
set_target_properties(stridewise_model_bench PROPERTIES
  UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(stridewise_model_bench PRIVATE ${PROJECT_SOURCE_DIR})
set(libraries ${EXECUTORCH_LIBRARIES} ${EXECUTORCH_QUANTIZED_KERNELS_LIBRARY})
list(FILTER libraries EXCLUDE REGEX "(::|libexecutorch_)(backend_openvino|backend_qnn|etdump)")
target_link_libraries(stridewise_model_bench PRIVATE
  stridewise::executorch ${libraries} CLI11::CLI11 nlohmann_json::nlohmann_json)
