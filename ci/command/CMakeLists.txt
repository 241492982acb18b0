# The `stridewise` command. Its libraries are linked in, so that a wheel runs on a bare machine.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(STRIDEWISE_TOML_HEADERS toml++/toml.h REQUIRED)  # its package names a shared library

add_subdirectory(model)

# The linker keeps the first copy of an inline function, so what each case runs comes first.
file(GLOB for_each_case CONFIGURE_DEPENDS executors/*.cpp gate/*.cpp)
file(GLOB for_each_run CONFIGURE_DEPENDS cli/*.cpp corpus/*.cpp report/*.cpp selftest/*.cpp)
add_executable(stridewise_command ${for_each_case} ${for_each_run})
stridewise_suite_code(stridewise_command)
stridewise_link_oracles_first(stridewise_command)
target_compile_definitions(stridewise_command PRIVATE STRIDEWISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(stridewise_command PRIVATE
  stridewise_fuzz stridewise_libfuzzer stridewise_model stridewise_properties
  CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_include_directories(stridewise_command SYSTEM PRIVATE ${STRIDEWISE_TOML_HEADERS})

add_subdirectory(report)
add_subdirectory(python)

# Instrumented targets find the sanitizers and libFuzzer in the command. Nothing else is exported,
# so that none of its symbols takes the place of a target's own.
target_link_options(stridewise_command PRIVATE
  LINKER:--export-dynamic-symbol=__sanitizer_* LINKER:--export-dynamic-symbol=__sancov_*)
# -fsanitize=fuzzer-no-link reports each comparison to libFuzzer, which can take most of a kernel's
# time. The mutator of cases has no use for them.
foreach(hook IN ITEMS cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 switch)
  target_link_options(stridewise_command PRIVATE
    LINKER:--defsym=__sanitizer_cov_trace_${hook}=stridewise_ignore_comparison)
endforeach()
set_target_properties(stridewise_command PROPERTIES
  OUTPUT_NAME stridewise RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The command looks for these beside itself.
set(bundled ${PROJECT_SOURCE_DIR}/ci/command/templates ${PROJECT_SOURCE_DIR}/corpus
  ${PROJECT_SOURCE_DIR}/ci/targets/executorch ${PROJECT_SOURCE_DIR}/ci/targets/onnxruntime
  ${PROJECT_SOURCE_DIR}/oracles/target/include ${PROJECT_SOURCE_DIR}/oracles/target/server)
set(STRIDEWISE_BUNDLED_FOLDERS ${bundled} PARENT_SCOPE)
foreach(folder IN LISTS bundled)
  cmake_path(GET folder FILENAME name)
  if(NOT folder STREQUAL "${PROJECT_BINARY_DIR}/${name}")
    file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
  endif()
endforeach()

# Each build asks git, and a new commit costs one line to compile and a link.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(stridewise_commit BYPRODUCTS ${commit_source} COMMENT "Re-checking the commit"
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/commit.cmake VERBATIM)
target_sources(stridewise_command PRIVATE ${commit_source})

# CLI11 takes three times as long to compile with optimisation, and runs once.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# So do the reports and the verbs. A checkout's first gate waits for them; a wheel's does not.
if(NOT SKBUILD)
  foreach(folder IN ITEMS cli report selftest)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/stridewise_command.dir/Unity/unity_${folder}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS -O0)
  endforeach()
  target_compile_options(stridewise_html_report PRIVATE -O0)
endif()
