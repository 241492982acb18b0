find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(stridewise_properties STATIC ${sources})
stridewise_suite_code(stridewise_properties)
target_link_libraries(stridewise_properties PUBLIC stridewise_oracles PRIVATE rapidcheck)

if(STRIDEWISE_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS tests/*.cpp)
  add_executable(properties_test ${tests})
  stridewise_suite_code(properties_test)
  target_compile_options(properties_test PRIVATE -O0)
  target_link_libraries(properties_test PRIVATE
    stridewise_properties stridewise_adapter stridewise::stridewise GTest::gtest_main)
  add_test(NAME properties COMMAND properties_test)
endif()
