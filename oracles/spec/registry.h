// The operators that a run knows.
#pragma once

#include <deque>
#include <map>

#include "oracles/case/parse.h"
#include "oracles/spec/spec.h"

namespace stridewise::suite {

// Cases point to its specs, which stay where they are while it lives, even if it is moved.
class Registry final : public Operators {
 public:
  Registry() = default;
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): a deque's may throw.
  Registry(Registry&&) = default;

  // Throws InputError if there is an operator of that name.
  void add(Spec spec);

  // In the order in which they were added, which Spec::number gives.
  const std::deque<Spec>& specs() const { return specs_; }

  // These take any of a schema's spellings. The first gives null if there is no such operator, and
  // the others throw InputError.
  const Spec* find(std::string_view name) const;
  const Spec& named(std::string_view name) const;

  // `names` are separated by spaces, and "*" stands for all.
  std::vector<const Spec*> all_named(std::string_view names) const;

  Case call_named(std::string_view name) const override { return call_of(named(name)); }

 private:
  std::deque<Spec> specs_;
  std::map<std::string, const Spec*, std::less<>> by_spelling_;
};

}  // namespace stridewise::suite
