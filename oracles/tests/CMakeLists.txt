find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(oracles_test ${sources})
stridewise_suite_code(oracles_test)
target_compile_options(oracles_test PRIVATE -O0)
stridewise_link_oracles_first(oracles_test)
target_compile_definitions(oracles_test PRIVATE
  STRIDEWISE_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/answers.jsonl"
  STRIDEWISE_SEEDS="${PROJECT_SOURCE_DIR}/corpus/seeds")
target_link_libraries(oracles_test PRIVATE
  stridewise_properties GTest::gtest_main nlohmann_json::nlohmann_json)
add_test(NAME oracles COMMAND oracles_test)

add_subdirectory(interval)
