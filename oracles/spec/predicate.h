// A condition on a case, written as text, such as "pad < 0 and not layout == contiguous".
#pragma once

#include <functional>
#include <string_view>

#include "oracles/spec/registry.h"

namespace stridewise::suite {

using Predicate = std::function<bool(const Case&)>;

// The grammar is in docs/findings.md. Each argument that `text` names must belong to one of
// `specs`. Throws SyntaxError.
Predicate parse_predicate(std::string_view text, const std::vector<const Spec*>& specs);

// Valid calls that a target may refuse.
struct Restriction {
  std::vector<const Spec*> specs;
  Predicate when;

  // `operators` holds names separated by spaces, or "*". Throws InputError.
  static Restriction parse(std::string_view operators, std::string_view when,
                           const Registry& registry);

  bool covers(const Case& call) const { return contains(specs, call.spec) && when(call); }
};

}  // namespace stridewise::suite
