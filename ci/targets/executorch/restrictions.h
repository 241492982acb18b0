// The valid calls that ExecuTorch refuses on purpose.
#pragma once

#include <stridewise/target.h>

namespace stridewise::executorch_target {

// Sets the dtypes, dim orders and restrictions of `target`.
void declare_restrictions(StridewiseTarget& target);

}  // namespace stridewise::executorch_target
