# Cases, specs, draws and the judge. They need only the standard library.

foreach(row SPEC FAMILY)
  file(STRINGS specs/table.inc stems REGEX "^STRIDEWISE_${row}")
  list(TRANSFORM stems REPLACE ".*\\((.*)\\)" "\\1")
  set(STRIDEWISE_${row}_STEMS ${stems} PARENT_SCOPE)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS specs/table.inc)

file(GLOB sources CONFIGURE_DEPENDS
  case/*.cpp interval/*.cpp spec/*.cpp draw/*.cpp target/*.cpp judge/*.cpp shrink/*.cpp)
file(GLOB_RECURSE specs CONFIGURE_DEPENDS specs/*.cpp)
add_library(stridewise_oracles STATIC ${sources} ${specs})
stridewise_suite_code(stridewise_oracles)
# The specs use the same headers and templates, so they take half as long to compile in two units.
set_source_files_properties(${specs} PROPERTIES UNITY_GROUP specs)
list(FILTER specs INCLUDE REGEX "/specs/(composed|quantized|signal|window)/")
set_source_files_properties(${specs} PROPERTIES UNITY_GROUP more_specs)
target_compile_options(stridewise_oracles PRIVATE
  -O2  # it sets the rate of cases
  -ffp-contract=off)  # fills and bounds are the same on every machine
target_include_directories(stridewise_oracles PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(stridewise_oracles PUBLIC stridewise::target ${CMAKE_DL_LIBS})

# For a program with unoptimised code of its own. The linker keeps the first copy of each inline
# function, and the judge would otherwise call the slow ones.
function(stridewise_link_oracles_first program)
  target_link_libraries(${program} PRIVATE stridewise_oracles)
  target_link_options(${program} PRIVATE
    LINKER:--whole-archive,$<TARGET_FILE:stridewise_oracles>,--no-whole-archive)
endfunction()

if(STRIDEWISE_SUITE AND STRIDEWISE_TESTS)
  add_subdirectory(tests)
endif()
