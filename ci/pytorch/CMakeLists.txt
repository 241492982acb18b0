# The specs' side of the comparison with PyTorch.

add_executable(pytorch_feed contents.cpp feed.cpp question.cpp)
stridewise_suite_code(pytorch_feed)
target_link_libraries(pytorch_feed PRIVATE stridewise_oracles)

# It hosts no kernel, and ASan's allocator and memcpy would halve its rate.
if(STRIDEWISE_SANITIZE AND NOT STRIDEWISE_SANITIZE_SUITE)
  target_link_libraries(pytorch_feed PRIVATE -fno-sanitize=address)
endif()
