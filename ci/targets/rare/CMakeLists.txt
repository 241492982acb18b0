# Kernels with faults that no small, dense, single call shows. STRIDEWISE_FAULT chooses one.
add_library(stridewise_rare MODULE
  copy.cpp faults.cpp index.cpp join.cpp reshape.cpp rows.cpp target.cpp view.cpp walk.cpp)
stridewise_defaults(stridewise_rare)
target_link_libraries(stridewise_rare PRIVATE stridewise::target)
set_target_properties(stridewise_rare PROPERTIES
  PREFIX "" OUTPUT_NAME rare LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets
  CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Optimised and not instrumented: the kernels see 2^31 elements, and coverage would be a hint.
target_compile_options(stridewise_rare PRIVATE -O2 -Wno-sign-conversion)
