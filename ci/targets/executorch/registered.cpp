// ExecuTorch's own kernels, as the subject of the adapter.
#include "restrictions.h"
#include "subject.h"

namespace stridewise::executorch_target {
namespace {

enum Variant : size_t { Serial, Threads };

}  // namespace

std::vector<::executorch::runtime::Kernel> list_kernels() {
  const auto registered = ::executorch::runtime::get_registered_kernels();
  return {registered.begin(), registered.end()};
}

// It makes no promises: its loader and memory planner rule out malformed, misaligned and
// overlapping tensors, and a kernel may resize an out before it refuses.
void describe(StridewiseTarget& target) {
  target.name = "executorch";
#ifdef ET_USE_THREADPOOL
  static constexpr StridewiseVariant kVariants[] = {{"serial"}, {"threads"}, {}};
  // A parallel loop gives each thread at least so many elements.
  static constexpr int64_t kGrain[] = {32768, 0};
  target.variants = kVariants;
  target.sizes_of_interest = kGrain;
#endif
  declare_restrictions(target);
}

Way prepare_for(const StridewiseCall& call) {
  return call.variant == Threads ? Way::InPool : Way::Serial;
}

const char* latest_path() { return nullptr; }

}  // namespace stridewise::executorch_target
