# A script that writes the commit of the checkout SOURCE into the C++ file OUTPUT, and leaves that
# file alone if it says so already.

find_package(Git QUIET)
if(Git_FOUND AND EXISTS ${SOURCE}/.git)
  execute_process(COMMAND ${GIT_EXECUTABLE} describe --always --abbrev=12 --dirty --exclude=*
    WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if("${commit}" STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT
  "namespace stridewise::suite { extern const char* const kCommit = \"${commit}\"; }\n")
