// The planted faults that do not depend on the operator: every way not to return.
#pragma once

#include <stridewise/target.h>

namespace faulty {

// Returns only if no planted fault is set off by this input.
void misbehave(const StridewiseTensor& self);

}  // namespace faulty
