# The command, run as users run it. Each file is one test, so that CTest can run them side by side.
find_package(Python3 REQUIRED)

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS tests)
  cmake_path(GET file STEM name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT STRIDEWISE_BUILD=${PROJECT_BINARY_DIR} FAIL_REGULAR_EXPRESSION "Ran 0 tests")
endforeach()
