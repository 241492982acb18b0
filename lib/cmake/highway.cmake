# Gives the library Highway: its headers, and for run-time dispatch its CPU detection.
#
# A parent project's Highway comes before the system's. Built from source, its target is `hwy`, for
# which not every version has the alias hwy::hwy.
set(highway "")
if(TARGET hwy)
  set(highway hwy)
elseif(TARGET hwy::hwy)
  set(highway hwy::hwy)
elseif(NOT STRIDEWISE_STATIC_DISPATCH)
  find_package(hwy 1.0.3 CONFIG QUIET)
  if(NOT hwy_FOUND)
    message(FATAL_ERROR "Stridewise needs Highway 1.0.3 or later. Install it (Debian's libhwy-dev), "
      "add your own copy before Stridewise, or pass -DSTRIDEWISE_SIMD=OFF for the scalar build.")
  endif()
  set(highway hwy::hwy)
endif()

if(highway)
  set(headers $<TARGET_PROPERTY:${highway},INTERFACE_INCLUDE_DIRECTORIES>)
else()
  # Headers serve any architecture, so a cross build may use the host's. A link to them keeps the
  # rest of the host's headers out of it. Each place has its own link, so that a change rebuilds.
  find_path(STRIDEWISE_HIGHWAY_INCLUDE_DIR hwy/highway.h PATHS /usr/include /usr/local/include
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  string(MD5 place ${STRIDEWISE_HIGHWAY_INCLUDE_DIR})
  set(headers ${CMAKE_CURRENT_BINARY_DIR}/highway/${place}/include)
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${STRIDEWISE_HIGHWAY_INCLUDE_DIR}/hwy ${headers}/hwy SYMBOLIC)
endif()
target_include_directories(stridewise SYSTEM PRIVATE ${headers})

if(NOT STRIDEWISE_STATIC_DISPATCH)
  target_link_libraries(stridewise PRIVATE $<BUILD_INTERFACE:${highway}> $<INSTALL_INTERFACE:hwy::hwy>)
  return()
endif()

target_compile_definitions(stridewise PRIVATE HWY_COMPILE_ONLY_STATIC)
# Plain x86 has no byte shuffle, and would have no vector backend.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|i.86)$")
  target_compile_options(stridewise PRIVATE -mssse3)
endif()
