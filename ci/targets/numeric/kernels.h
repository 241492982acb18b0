// Names the kernels of honest.inc and faults.inc, and says which one STRIDEWISE_NUMERIC chooses.
#pragma once

#include <string_view>

namespace numeric {

enum class Kernel {
  none,
#define STRIDEWISE_HONEST(name, ...) name,
#define STRIDEWISE_FAULT(name, ...) name,
#include "faults.inc"
#include "honest.inc"
#undef STRIDEWISE_FAULT
#undef STRIDEWISE_HONEST
};

struct ChosenKernel {
  Kernel kernel = Kernel::none;
  std::string_view name;
  const char* op = "";
};

// Read once, when the target is loaded. A missing or unknown name is printed, and chooses none.
extern const ChosenKernel kChosen;

// Whether the chosen kernel is one of these.
template <typename... Kernels>
bool on(Kernels... kernels) {
  return ((kChosen.kernel == kernels) || ...);
}

inline bool operator_is(std::string_view op) { return op == kChosen.op; }

}  // namespace numeric
