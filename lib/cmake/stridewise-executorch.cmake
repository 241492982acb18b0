# Makes the interface library `name`: ExecuTorch's headers and runtime, and its thread pool if it has
# one. The kernels and backends are the application's choice.
function(stridewise_find_executorch name)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  if(NOT TARGET executorch_core)
    set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
    find_package(executorch CONFIG REQUIRED)
  endif()

  if(TARGET executorch_core)
    # It is built from source, beside this project or before it.
    target_link_libraries(${name} INTERFACE executorch_core $<TARGET_NAME_IF_EXISTS:extension_threadpool>)
  else()
    # A wheel lists its libraries as targets or, to a CMake before 3.28, as paths.
    set(libraries ${EXECUTORCH_LIBRARIES})
    list(FILTER libraries EXCLUDE REGEX "(::|libexecutorch_)(backend_|etdump|extension_|kernels_)")
    target_link_libraries(${name} INTERFACE ${libraries})
  endif()
  target_include_directories(${name} INTERFACE ${EXECUTORCH_INCLUDE_DIRS})
  target_compile_definitions(${name} INTERFACE ${EXECUTORCH_COMPILE_DEFINITIONS})
endfunction()
