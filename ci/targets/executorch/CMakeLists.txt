# ExecuTorch's kernels as a target. `prepare` sets executorch_DIR, unless the user has.
set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
find_package(executorch CONFIG REQUIRED NO_DEFAULT_PATH PATHS ${executorch_DIR})

if(TARGET portable_ops_lib)
  # An installation from source lists several sets of kernels, and only one may register.
  set(libraries executorch portable_ops_lib)
else()
  # Every new worker loads the target, so the wheel's backends would only slow it down.
  set(libraries ${EXECUTORCH_LIBRARIES})
  list(FILTER libraries EXCLUDE REGEX "(::|libexecutorch_)(backend_|etdump|extension_)")
endif()

add_library(stridewise_executorch MODULE adapter.cpp restrictions.cpp stack.cpp)
stridewise_defaults(stridewise_executorch)
target_compile_options(stridewise_executorch PRIVATE -O2)
target_compile_definitions(stridewise_executorch PRIVATE ${EXECUTORCH_COMPILE_DEFINITIONS})
target_include_directories(stridewise_executorch PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(stridewise_executorch SYSTEM PRIVATE ${EXECUTORCH_INCLUDE_DIRS})
target_link_libraries(stridewise_executorch PRIVATE stridewise::target ${libraries})
set_target_properties(stridewise_executorch PROPERTIES
  PREFIX "" OUTPUT_NAME executorch LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
