# A project of its own, since it is built for other machines. See `measure`.
cmake_minimum_required(VERSION 3.25)
project(footprint LANGUAGES C CXX)

add_subdirectory(../../.. stridewise)

add_executable(stack stack.cpp)
target_link_libraries(stack PRIVATE stridewise::stridewise)
add_executable(arithmetic_stack stack.cpp)
target_link_libraries(arithmetic_stack PRIVATE stridewise::stridewise)
target_compile_definitions(arithmetic_stack PRIVATE COMPUTES=true)

if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  # Each holds only what its entry reaches, the C and compiler runtimes included.
  add_executable(code code.cpp)
  target_link_libraries(code PRIVATE stridewise::stridewise)
  foreach(program code stack arithmetic_stack)
    target_compile_options(${program} PRIVATE -fno-exceptions)
    target_link_options(${program} PRIVATE -nostartfiles LINKER:--gc-sections,--entry=entry)
  endforeach()
else()
  # Binding a symbol on its first call would count as the kernel's stack.
  target_link_options(stack PRIVATE LINKER:-z,now)
  target_link_options(arithmetic_stack PRIVATE LINKER:-z,now)
endif()
