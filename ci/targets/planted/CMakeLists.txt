# Kernels with faults that can be turned on one at a time, built as a user's would be.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(stridewise_planted MODULE ${sources})
stridewise_defaults(stridewise_planted)
target_compile_options(stridewise_planted PRIVATE -Wno-sign-conversion
  ${STRIDEWISE_SANITIZER_FLAGS} -fsanitize=fuzzer-no-link -fno-omit-frame-pointer)
target_include_directories(stridewise_planted PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stridewise_planted PRIVATE stridewise::target)
set_target_properties(stridewise_planted PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  PREFIX "" OUTPUT_NAME planted LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)
