# stridewise_add_target(NAME SOURCE...) builds an adapter and its kernels as NAME.so.
# stridewise_instrument_kernels(TARGET) instruments a library of kernels that it links.
#
# With clang they get sanitizers and the coverage that guides the fuzzer. Another compiler's ASan
# cannot share a process with the suite's, so there they get none, and guard pages do the catching.

option(STRIDEWISE_INSTRUMENT "Build the kernels with sanitizers and coverage, if the compiler is clang" ON)

function(stridewise_instrument_kernels target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -g -fno-omit-frame-pointer $<$<CONFIG:>:-O1>)
  if(STRIDEWISE_INSTRUMENT)
    # The suite accepts any result of a float that an integer cannot hold, so that is no error.
    set(flags -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=float-cast-overflow
      -fno-sanitize-coverage=trace-cmp)
    target_compile_options(${target} PRIVATE
      "$<$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>:${flags}>")
  endif()
endfunction()

set(STRIDEWISE_INCLUDE_DIR ${CMAKE_CURRENT_LIST_DIR}/..)

function(stridewise_add_target name)
  add_library(${name} MODULE ${ARGN})
  stridewise_instrument_kernels(${name})
  target_include_directories(${name} PRIVATE ${STRIDEWISE_INCLUDE_DIR})
  set_target_properties(${name} PROPERTIES PREFIX "")
  if(NOT STRIDEWISE_INSTRUMENT OR NOT "${CMAKE_C_COMPILER_ID}${CMAKE_CXX_COMPILER_ID}" MATCHES "Clang")
    message(STATUS "${name} is built without sanitizers or coverage; clang would give it both")
  endif()
endfunction()
