# ci/checks/executorch compiles the kernel itself. This tells the linter how.
add_library(stridewise_own_executorch OBJECT EXCLUDE_FROM_ALL kernel.cpp)
stridewise_defaults(stridewise_own_executorch)
target_include_directories(stridewise_own_executorch SYSTEM PRIVATE
  $<TARGET_PROPERTY:stridewise_executorch,INCLUDE_DIRECTORIES>)
target_compile_definitions(stridewise_own_executorch PRIVATE
  $<TARGET_PROPERTY:stridewise_executorch,COMPILE_DEFINITIONS>)
