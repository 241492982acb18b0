// The liberties that a target may declare for the arithmetic of some operators.
#pragma once

#include "oracles/interval/arithmetic.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {

struct Leniency {
  std::vector<const Spec*> specs;
  std::string allows;
  std::string reason;

  // `operators` holds names separated by spaces. Throws InputError.
  static Leniency parse(std::string_view operators, std::string_view allows,
                        std::string_view reason, const Registry& registry);

  void loosen(Manner& manner) const;
};

}  // namespace stridewise::suite
