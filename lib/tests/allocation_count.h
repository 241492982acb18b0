// Counts the uses of the heap in a program that links this.
#pragma once

#include <cstddef>

namespace stridewise {

/// How many blocks the process has allocated so far, by any means.
size_t allocation_count();

}  // namespace stridewise
