// The classes of input that layout kernels get wrong, which a full gate must reach.
#pragma once

#include <bitset>
#include <string>

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

constexpr size_t kMaxInputClasses = 96;
using ClassSet = std::bitset<kMaxInputClasses>;

struct InputClass {
  std::string name;
  std::function<bool(const Case&, const Expectation&)> holds;

  // The class says little unless a valid call reaches it, so only those count.
  bool valid_only = true;

  // Only a target with this promise of target.h is sent such cases.
  uint32_t needs_promise = 0;
};

// The classes that apply to an operator. A ClassSet is indexed as this list is.
const std::vector<InputClass>& classes_of(const Spec& spec);

// `call` must have its outs.
ClassSet classify(const Case& call, const Expectation& expectation);

}  // namespace stridewise::suite
