# Installs the library, its headers, its CMake package and its pkg-config file. Each finds the
# others by a relative path, so the installation may be moved.

include(GNUInstallDirs)

if(STRIDEWISE_SANITIZE)
  # This build's library is the code under test. What users link is built apart, with no sanitizer.
  set(plain ${PROJECT_BINARY_DIR}/plain)
  set(settings "")
  foreach(name IN ITEMS CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER
      CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR STRIDEWISE_SIMD STRIDEWISE_STATIC_DISPATCH
      STRIDEWISE_WERROR)
    string(APPEND settings " \"-D${name}=${${name}}\"")
  endforeach()
  foreach(name IN ITEMS executorch_DIR hwy_DIR)
    if(${name})
      string(APPEND settings " \"-D${name}=${${name}}\"")
    endif()
  endforeach()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/install_plain.cmake.in packaging/install_plain.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/packaging/install_plain.cmake)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stridewise)
set(generated ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS stridewise EXPORT stridewise INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/../include/ TYPE INCLUDE)
set(has_binding OFF)
if(TARGET stridewise_executorch_kernels)
  set(has_binding ON)
  install(TARGETS stridewise_executorch_kernels EXPORT stridewise INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/../bindings/executorch/include/ TYPE INCLUDE)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/stridewise-executorch.cmake DESTINATION ${package_folder})
endif()
install(EXPORT stridewise NAMESPACE stridewise:: FILE stridewise-targets.cmake
  DESTINATION ${package_folder})

# The library is static, so whoever links it links Highway's detection of the CPU too.
set(links_highway OFF)
set(required_modules "")
if(STRIDEWISE_SIMD AND NOT STRIDEWISE_STATIC_DISPATCH)
  set(links_highway ON)
  set(required_modules "libhwy >= 1.0.3")
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/stridewise-config.cmake.in ${generated}/stridewise-config.cmake @ONLY)
write_basic_package_version_file(${generated}/stridewise-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES ${generated}/stridewise-config.cmake ${generated}/stridewise-config-version.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pc
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/stridewise.pc.in ${generated}/stridewise.pc @ONLY)
install(FILES ${generated}/stridewise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
