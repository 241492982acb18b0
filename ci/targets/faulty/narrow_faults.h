// The planted faults that show only on a few calls, or that another could hide.
#pragma once

#include <stridewise/target.h>

#include <optional>

namespace faulty {

// Comes before the checks of the arguments. An answer ends the call.
std::optional<StridewiseAnswer> go_wrong_early(const StridewiseCall& call);

// Comes after a right copy that has elements.
void go_wrong_late(const StridewiseCall& call);

}  // namespace faulty
