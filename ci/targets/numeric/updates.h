// Writes or adds values at given places of a copy of `self`, for the operators that scatter.
#pragma once

#include "shapes.h"

namespace numeric {

// Element `sources[i]` of `values` goes to element `targets[i]`, both counted in row-major order.
void apply_updates(const StridewiseCall& call, const Offsets& targets,
                   const StridewiseTensor& values, const Offsets& sources, bool accumulate);

}  // namespace numeric
