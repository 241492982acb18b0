// This library's permute, checked and planned once, as XNNPACK's and oneDNN's are.
#include <stridewise/permute_plan.h>

#include <memory>

#include "bindings/suite/tensors.h"
#include "ci/bench/targets/entry.h"

namespace stridewise::bench {

StridewiseTarget declare() {
  static const char* const kOperators[] = {"permute_copy", nullptr};
  return {.name = "kept-plan", .operators = kOperators, .promises = STRIDEWISE_TAKES_MISALIGNED};
}

std::function<void()> prepare(StridewiseCall& call) {
  adapter::Tensors tensors;
  if (tensors.load(call) != nullptr) return {};
  const Tensor self = tensors.argument(0)[0];
  Tensor out = tensors.outs()[0];
  KernelRuntimeContext ctx;
  const PermutePlan plan(ctx, self, {call.arguments[1].ints, call.arguments[1].count}, out);
  if (!plan) return {};
  return
      [=, from = self.const_data_ptr(), to = out.mutable_data_ptr()] { plan.run(ctx, from, to); };
}

}  // namespace stridewise::bench
