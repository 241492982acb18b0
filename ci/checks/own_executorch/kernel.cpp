// The one kernel of a made-up installation of ExecuTorch. Only a sanitizer can see its fault.
#include <executorch/runtime/kernel/operator_registry.h>

#include <algorithm>
#include <vector>

namespace {

namespace et = executorch::runtime;

void clone_through_a_short_buffer(et::KernelRuntimeContext& /*context*/,
                                  et::Span<et::EValue*> stack) {
  const auto& self = stack[0]->toTensor();
  std::vector<char> buffer(self.nbytes() - 1);
  std::copy_n(self.const_data_ptr<char>(), self.nbytes(), buffer.data());
  std::copy_n(buffer.data(), self.nbytes(), stack[2]->toTensor().mutable_data_ptr<char>());
}

[[maybe_unused]] const et::Error kRegistered =
    et::register_kernel(et::Kernel("aten::clone.out", clone_through_a_short_buffer));

}  // namespace
