# The toolchain of a wheel. It names at once all that the build lacks.

find_program(CMAKE_C_COMPILER clang-19)
find_program(CMAKE_CXX_COMPILER clang++-19)
set(missing)
if(CMAKE_CXX_COMPILER AND CMAKE_C_COMPILER)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} --print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(GLOB_RECURSE fuzzer ${resources}/lib/libclang_rt.fuzzer_no_main*.a)
else()
  list(APPEND missing clang-19)
endif()
if(NOT fuzzer)
  list(APPEND missing libclang-rt-19-dev)
endif()

set(headers CLI/CLI.hpp flatbuffers/idl.h fmt/format.h nlohmann/json.hpp pugixml.hpp rapidcheck.h
  toml++/toml.h)
set(packages libcli11-dev libflatbuffers-dev libfmt-dev nlohmann-json3-dev libpugixml-dev
  librapidcheck-dev libtomlplusplus-dev)
foreach(header package IN ZIP_LISTS headers packages)
  unset(found)
  find_path(found ${header} PATHS /usr/include /usr/local/include NO_CACHE)
  if(NOT found)
    list(APPEND missing ${package})
  endif()
endforeach()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Stridewise is built from source here, and some of what that needs is missing. "
    "Install a wheel of it instead, or on Debian run:\n  sudo apt-get install g++ ${missing}\n")
endif()
