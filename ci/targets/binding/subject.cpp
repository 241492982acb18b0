// The library's kernels behind its binding for ExecuTorch, as the subject of that adapter.
#include "ci/targets/executorch/subject.h"

#include <executorch/runtime/kernel/thread_parallel_interface.h>
#include <stridewise/executorch.h>

#include <span>

#include "bindings/executorch/steering.h"
#include "bindings/suite/variants.h"

namespace stridewise::executorch_target {
namespace {

internal::Probe probe;

// ExecuTorch's own kernel would answer, and it is not the one to be judged.
bool is_handed_back(const StridewiseCall& call) {
  size_t tensors = call.out_count;
  for (const StridewiseArgument& each : std::span(call.arguments, call.argument_count)) {
    if (each.kind == STRIDEWISE_ARGUMENT_TENSOR) ++tensors;
    if (each.kind == STRIDEWISE_ARGUMENT_TENSORS) tensors += each.count;
  }
  return tensors > executorch::kMostTensors;
}

}  // namespace

std::vector<::executorch::runtime::Kernel> list_kernels() { return executorch::kernels(); }

void describe(StridewiseTarget& target) {
  target.name = "binding";
  target.promises = STRIDEWISE_TAKES_MISALIGNED | STRIDEWISE_REFUSAL_KEEPS_OUTS;
  static std::vector<StridewiseVariant> variants;
  for (size_t i = 0; const adapter::Variant* each = adapter::find_variant(i); ++i) {
    // A pool of one thread shares nothing out.
    if (each->parallel_for.run == nullptr || ::executorch::extension::get_thread_count() > 1)
      variants.push_back(adapter::declared_variants()[i]);
  }
  variants.push_back({});
  target.variants = variants.data();
  target.sizes_of_interest = adapter::sizes_of_interest();
}

Way prepare_for(const StridewiseCall& call) {
  const adapter::Variant* const variant = adapter::find_variant(call.variant);
  if (variant == nullptr || is_handed_back(call)) return Way::NotAtAll;
  probe = variant->probe;
  executorch::steering_probe = &probe;
  return variant->parallel_for.run != nullptr ? Way::InPool : Way::Serial;
}

const char* latest_path() { return probe.path; }

}  // namespace stridewise::executorch_target
