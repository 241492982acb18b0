// The two functions through which libFuzzer and a harness find each other.
#pragma once

#include <cstddef>
#include <cstdint>

// Returns 0, or -1 to keep the input out of the corpus.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

// Runs the engine on a command line, and does not return.
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*test_one_input)(const uint8_t* data, size_t size));
