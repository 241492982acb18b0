# The library as a target of the suite. Only the top project adds this folder.
add_library(stridewise_adapter STATIC operators.cpp target.cpp tensors.cpp unbox.cpp variants.cpp)
set_target_properties(stridewise_adapter PROPERTIES UNITY_BUILD ON)
# The benchmark links the others, with a declaration of its own.
set_source_files_properties(target.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
stridewise_defaults(stridewise_adapter)
stridewise_instrument(stridewise_adapter)
target_link_libraries(stridewise_adapter PUBLIC stridewise::target PRIVATE stridewise_internal)
set_target_properties(stridewise_adapter PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(stridewise_native MODULE $<TARGET_OBJECTS:stridewise_adapter>)
stridewise_defaults(stridewise_native)
target_link_libraries(stridewise_native PRIVATE stridewise)
# The library's symbols stay inside, so that a host with its own copy does not replace them.
target_link_options(stridewise_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(stridewise_native PROPERTIES
  PREFIX "" OUTPUT_NAME native LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets)
