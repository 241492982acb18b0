# The library as a target, called through its binding as ExecuTorch calls it. None of ExecuTorch's
# kernels is linked, so a call that the binding hands back counts as refused.
add_library(stridewise_binding MODULE EXCLUDE_FROM_ALL subject.cpp ../executorch/adapter.cpp ../executorch/stack.cpp
  ${PROJECT_SOURCE_DIR}/lib/bindings/suite/variants.cpp)
stridewise_defaults(stridewise_binding)
stridewise_sanitize(stridewise_binding)
target_include_directories(stridewise_binding PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stridewise_binding PRIVATE stridewise::target stridewise::executorch stridewise_internal)
target_link_options(stridewise_binding PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(stridewise_binding PROPERTIES
  PREFIX "" OUTPUT_NAME binding LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

if(STRIDEWISE_TESTS)
  add_executable(binding_test EXCLUDE_FROM_ALL binding_test.cpp)
  stridewise_defaults(binding_test)
  stridewise_sanitize(binding_test)
  target_compile_options(binding_test PRIVATE -O0)
  target_link_libraries(binding_test PRIVATE
    stridewise::executorch stridewise_internal stridewise_allocation_count GTest::gtest_main)

  # ci/checks/binding builds the application as a project of its own. This tells the linter how.
  add_library(application_source OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/ci/checks/application/main.cpp)
  stridewise_defaults(application_source)
  target_link_libraries(application_source PRIVATE stridewise::executorch)
endif()
