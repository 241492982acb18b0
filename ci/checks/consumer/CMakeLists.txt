# Somebody else's project, which uses the library installed, or fetched if STRIDEWISE_URL is set.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(STRIDEWISE_URL)
  include(FetchContent)
  FetchContent_Declare(stridewise GIT_REPOSITORY ${STRIDEWISE_URL} GIT_TAG ${STRIDEWISE_TAG})
  FetchContent_MakeAvailable(stridewise)
else()
  find_package(stridewise 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE stridewise::stridewise stridewise::target)
