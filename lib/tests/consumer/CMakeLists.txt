# A project that uses the library as the manual says, and must get nothing else with it.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

# Highway as its own CMake files give it to a project that vendors it: a target that is not imported,
# has no namespace, and whose headers are not the system's.
if(VENDORED_HIGHWAY)
  add_library(hwy INTERFACE)
  target_include_directories(hwy INTERFACE ${VENDORED_HIGHWAY}/include)
  target_link_libraries(hwy INTERFACE ${VENDORED_HIGHWAY}/lib/libhwy.so)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE stridewise::stridewise)
if(INSTALLED)
  find_package(stridewise 0.1 REQUIRED)
  return()
endif()

set(ADDED_FOLDER ${CMAKE_CURRENT_LIST_DIR}/../../.. CACHE PATH "The whole project, or its lib/")
add_subdirectory(${ADDED_FOLDER} stridewise)

get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
get_property(missing GLOBAL PROPERTY PACKAGES_NOT_FOUND)
list(APPEND packages ${missing})
list(REMOVE_ITEM packages hwy Threads)
get_property(folders DIRECTORY ${stridewise_SOURCE_DIR} PROPERTY SUBDIRECTORIES)
list(REMOVE_ITEM folders ${stridewise_SOURCE_DIR}/lib)
if(packages OR folders)
  message(FATAL_ERROR "The library brought more than Highway with it: ${packages} ${folders}")
endif()
