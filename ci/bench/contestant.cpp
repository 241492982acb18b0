#include "ci/bench/contestant.h"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace stridewise::bench {

Contestant::Contestant(const std::string& path) {
  void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const declare = library != nullptr ? dlsym(library, "stridewise_target") : nullptr;
  if (declare == nullptr) throw std::runtime_error(dlerror());
  target_ = reinterpret_cast<decltype(&stridewise_target)>(declare)();
  if (target_ == nullptr || target_->version != STRIDEWISE_TARGET_VERSION) {
    throw std::runtime_error(path + ": the target is for another version of the interface");
  }
  call_again_ = reinterpret_cast<void (*)()>(dlsym(library, "stridewise_call_again"));
}

std::function<void()> Contestant::enter(StridewiseCall& call) const {
  const char* const* op = target_->operators;
  while (*op != nullptr && std::string_view(*op) != call.op) ++op;
  if (*op == nullptr) return {};
  for (size_t i = 0; i < call.argument_count + 1; ++i) {
    const bool is_out = i == call.argument_count;
    if (!is_out && call.arguments[i].kind < STRIDEWISE_ARGUMENT_TENSOR) continue;
    const StridewiseTensor* tensors = is_out ? call.outs : call.arguments[i].tensors;
    for (size_t j = 0; j < (is_out ? call.out_count : call.arguments[i].count); ++j) {
      const bool aligned =
          reinterpret_cast<uintptr_t>(tensors[j].data) % tensors[j].element_bytes == 0;
      if (!aligned && (target_->promises & STRIDEWISE_TAKES_MISALIGNED) == 0) return {};
    }
  }

  if (target_->call(&call) != STRIDEWISE_ACCEPTED) return {};
  if (call_again_ != nullptr) return call_again_;
  return [this, &call] { target_->call(&call); };
}

}  // namespace stridewise::bench
