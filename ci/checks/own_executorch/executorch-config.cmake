# Stands for an installation from source: its targets' names, with the wheel's runtime and one kernel.
cmake_path(SET prefix NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")

add_library(executorch SHARED IMPORTED)
set_target_properties(executorch PROPERTIES
  IMPORTED_LOCATION "${prefix}/wheel/lib/libexecutorch.so"
  INTERFACE_COMPILE_DEFINITIONS C10_USING_CUSTOM_GENERATED_MACROS
  INTERFACE_INCLUDE_DIRECTORIES
    "${prefix}/wheel/include;${prefix}/wheel/include/executorch/runtime/core/portable_type/c10")

add_library(portable_ops_lib INTERFACE IMPORTED)
target_link_libraries(portable_ops_lib INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${prefix}/lib/libkernel.a>")
