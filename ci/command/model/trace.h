// Follows a method from the sizes of its inputs, and notes each call that it makes.
#pragma once

#include <map>

#include "ci/command/model/program.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {

struct TracedCall {
  int64_t instruction = 0;
  std::optional<Case> call;  // a valid one
  std::string why_not;       // if there is none
  bool is_broken = false;    // it has a spec, and is invalid or cannot be read
};

// New sizes for the inputs in some slots.
using Resizing = std::map<int64_t, Ints>;

// One entry for each call of a kernel or a delegate.
std::vector<TracedCall> trace(const Method& method, const Resizing& resizing,
                              const Registry& registry);

}  // namespace stridewise::suite
