# An application that uses the binding as the manual says. ci/checks/binding builds it.
cmake_minimum_required(VERSION 3.25)
project(application LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(executorch CONFIG REQUIRED)
if(INSTALLED)
  find_package(stridewise REQUIRED)
else()
  add_subdirectory(../../.. stridewise)
endif()

add_executable(application main.cpp)
target_link_libraries(application PRIVATE stridewise::executorch ${EXECUTORCH_LIBRARIES})
