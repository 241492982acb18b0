# What the reports need besides the sources in this folder, which are part of the command.
find_library(STRIDEWISE_PUGIXML libpugixml.a REQUIRED)

# The page carries its style and its script, so the command does too.
file(READ html/page.css style)
file(READ html/page.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/page.css html/page.js)
file(CONFIGURE OUTPUT page_assets.h @ONLY CONTENT [[
#pragma once
inline constexpr char kPageStyle[] = R"asset(@style@)asset";
inline constexpr char kPageScript[] = R"asset(@script@)asset";
]])

file(GLOB sources CONFIGURE_DEPENDS html/*.cpp)
add_library(stridewise_html_report STATIC ${sources})
stridewise_suite_code(stridewise_html_report)
target_include_directories(stridewise_html_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(stridewise_html_report PRIVATE stridewise_oracles fmt::fmt-header-only)

target_link_libraries(stridewise_command PRIVATE stridewise_html_report ${STRIDEWISE_PUGIXML})
