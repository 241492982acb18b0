# One operator with many faults, which ci/checks/command/test_pairs.py turns on two at a time.
add_library(stridewise_paired MODULE
  dims.cpp faults.cpp resize.cpp scalar.cpp target.cpp tiled.cpp)
stridewise_defaults(stridewise_paired)
target_link_libraries(stridewise_paired PRIVATE stridewise::target)
set_target_properties(stridewise_paired PROPERTIES
  PREFIX "" OUTPUT_NAME paired LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)
# Some of the faults are asserts, so those stay in every build type.
target_compile_options(stridewise_paired PRIVATE
  ${STRIDEWISE_SANITIZER_FLAGS} -fsanitize=fuzzer-no-link -fno-omit-frame-pointer -UNDEBUG)
