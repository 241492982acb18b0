# RapidCheck properties of the intervals, with MPFR as the reference.
find_package(rapidcheck REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(interval_test ${sources})
stridewise_suite_code(interval_test)
target_compile_options(interval_test PRIVATE -O0 -ffp-contract=off)
target_link_libraries(interval_test PRIVATE
  stridewise_oracles rapidcheck GTest::gtest ${MPFR_LIBRARY})
add_test(NAME intervals COMMAND interval_test)
