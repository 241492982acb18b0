# The files named *_properties.cpp are RapidCheck properties of the library, which `properties_test`
# runs. The rest are stages of the gate, which run on any target.
find_package(rapidcheck REQUIRED)

file(GLOB properties CONFIGURE_DEPENDS *_properties.cpp)
file(GLOB stages CONFIGURE_DEPENDS *.cpp laws/*.cpp)
list(REMOVE_ITEM stages ${properties})

add_library(stridewise_properties STATIC ${stages})
stridewise_suite_code(stridewise_properties)
target_link_libraries(stridewise_properties PUBLIC stridewise_oracles PRIVATE rapidcheck)

if(STRIDEWISE_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS generators/*.cpp tests/*.cpp)
  add_executable(properties_test ${properties} ${tests})
  stridewise_suite_code(properties_test)
  target_compile_options(properties_test PRIVATE -O0)
  stridewise_link_oracles_first(properties_test)
  target_link_libraries(properties_test PRIVATE stridewise_properties stridewise_adapter
    stridewise_internal stridewise_allocation_count rapidcheck GTest::gtest)
  add_test(NAME properties COMMAND properties_test)
endif()
