#include "bindings/suite/operators.h"

#include <cstring>

#include "bindings/suite/unbox.h"

namespace stridewise::adapter {
namespace {

template <auto Kernel>
struct BoxedKernel {
  static bool call(KernelRuntimeContext& ctx, const StridewiseCall& boxed, const Tensors& tensors) {
    return call_unboxed(Kernel, ctx, boxed, tensors);
  }
};

constexpr const auto& kOperators = bindings::kTable<Call, BoxedKernel>;

}  // namespace

ArrayRef<Operator> operators() { return kOperators; }

const Operator* find_operator(const char* name) {
  // Calls come in runs of one operator, and sanitizers make strcmp slow.
  thread_local const Operator* latest = kOperators.data();
  if (std::strcmp(latest->name, name) == 0) return latest;
  for (const Operator& candidate : kOperators) {
    if (std::strcmp(candidate.name, name) == 0) return latest = &candidate;
  }
  return nullptr;
}

}  // namespace stridewise::adapter
