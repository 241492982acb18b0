# Gives the library Highway: its headers, and for run-time dispatch its CPU detection.

if(NOT STRIDEWISE_STATIC_DISPATCH)
  if(NOT TARGET hwy::hwy)
    find_package(hwy 1.0.3 CONFIG QUIET)
  endif()
  if(NOT TARGET hwy::hwy)
    message(FATAL_ERROR "Stridewise needs Highway 1.0.3 (Debian's libhwy-dev). "
      "Install it, or pass -DSTRIDEWISE_SIMD=OFF for the scalar build.")
  endif()
  target_link_libraries(stridewise PRIVATE hwy::hwy)
  return()
endif()

# Headers serve any architecture, so a cross build may use the host's. A link to them keeps the rest
# of the host's headers out of it.
find_path(STRIDEWISE_HIGHWAY_INCLUDE_DIR hwy/highway.h PATHS /usr/include /usr/local/include
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(linked ${CMAKE_CURRENT_BINARY_DIR}/highway/include)
file(MAKE_DIRECTORY ${linked})
file(CREATE_LINK ${STRIDEWISE_HIGHWAY_INCLUDE_DIR}/hwy ${linked}/hwy SYMBOLIC)
target_include_directories(stridewise SYSTEM PRIVATE ${linked})
target_compile_definitions(stridewise PRIVATE HWY_COMPILE_ONLY_STATIC)

# Plain x86 has no byte shuffle, and would leave only the scalar engine.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|i.86)$")
  target_compile_options(stridewise PRIVATE -mssse3)
endif()
