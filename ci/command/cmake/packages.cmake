# A .deb and a .tar.gz of all that `cmake --install` installs.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Stridewise project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME stridewise-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CHECKSUM SHA256)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The command judges anybody's kernels by enumeration, laws and fuzzing.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(STRIDEWISE_SIMD AND NOT STRIDEWISE_STATIC_DISPATCH)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libhwy-dev (>= 1.0.3)")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19, cmake, libclang-rt-19-dev, llvm-19, g++, make, python3-pip")

include(CPack)
