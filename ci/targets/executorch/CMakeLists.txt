# ExecuTorch's kernels as a target. It is part of this project's build, or built alone by `installation`.
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME)
  project(stridewise_executorch CXX)
  add_library(stridewise::target INTERFACE IMPORTED)
  target_include_directories(stridewise::target INTERFACE ${STRIDEWISE_INCLUDE_DIR})
endif()

set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
find_package(executorch CONFIG REQUIRED NO_DEFAULT_PATH PATHS ${executorch_DIR})

if(TARGET portable_ops_lib)
  # An installation from source lists several sets of kernels, and only one may register.
  set(libraries executorch portable_ops_lib)
  if(TARGET optimized_native_cpu_ops_lib)
    set(libraries executorch optimized_native_cpu_ops_lib)
  endif()
  foreach(library IN ITEMS quantized_ops_lib extension_threadpool)
    if(TARGET ${library})
      list(APPEND libraries ${library})
    endif()
  endforeach()
else()
  # Every new worker loads the target, so the wheel's backends would only slow it down.
  set(libraries ${EXECUTORCH_LIBRARIES} ${EXECUTORCH_QUANTIZED_KERNELS_LIBRARY})
  list(FILTER libraries EXCLUDE REGEX "(::|libexecutorch_)(backend_|etdump|extension_)")
endif()

add_library(stridewise_executorch MODULE adapter.cpp registered.cpp restrictions.cpp stack.cpp)
if(COMMAND stridewise_defaults)
  stridewise_defaults(stridewise_executorch)
endif()
target_compile_features(stridewise_executorch PRIVATE cxx_std_20)
target_compile_options(stridewise_executorch PRIVATE -O2)
target_compile_definitions(stridewise_executorch PRIVATE ${EXECUTORCH_COMPILE_DEFINITIONS})
target_include_directories(stridewise_executorch SYSTEM PRIVATE ${EXECUTORCH_INCLUDE_DIRS})
target_link_libraries(stridewise_executorch PRIVATE stridewise::target ${libraries})
set_target_properties(stridewise_executorch PROPERTIES
  PREFIX "" OUTPUT_NAME executorch LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(STRIDEWISE_MOVABLE)
  # It finds ExecuTorch through a link beside it.
  set_target_properties(stridewise_executorch PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/lib)
endif()
