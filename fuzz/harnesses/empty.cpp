// A harness that does next to nothing: the engine's own speed, against which the others are
// measured.
#include "fuzz/libfuzzer.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* /*data*/, size_t /*size*/) { return 0; }
