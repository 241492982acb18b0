#include "kernels.h"

#include <cstdio>
#include <cstdlib>

namespace numeric {
namespace {

constexpr ChosenKernel kKernels[] = {
#define STRIDEWISE_HONEST(name, op, ...) {Kernel::name, #name, op},
#define STRIDEWISE_FAULT(name, op, ...) {Kernel::name, #name, op},
#include "faults.inc"
#include "honest.inc"
#undef STRIDEWISE_FAULT
#undef STRIDEWISE_HONEST
};

ChosenKernel read_kernel() {
  const char* wanted = std::getenv("STRIDEWISE_NUMERIC");
  if (wanted == nullptr) {
    std::fputs("STRIDEWISE_NUMERIC must name a kernel of honest.inc or faults.inc\n", stderr);
    return {};
  }
  for (const ChosenKernel& each : kKernels) {
    if (each.name == wanted) return each;
  }
  std::fprintf(stderr, "STRIDEWISE_NUMERIC names an unknown kernel: %s\n", wanted);
  return {};
}

}  // namespace

const ChosenKernel kChosen = read_kernel();

}  // namespace numeric
