# The reader of ExecuTorch's programs. Debian 12 and 13 spell the package differently.
find_package(FlatBuffers CONFIG REQUIRED NAMES FlatBuffers flatbuffers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(stridewise_model STATIC ${sources})
stridewise_suite_code(stridewise_model)
target_link_libraries(stridewise_model PUBLIC stridewise_oracles PRIVATE flatbuffers::flatbuffers)
