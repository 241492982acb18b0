// A target, loaded in order to be judged and then timed.
#pragma once

#include <stridewise/target.h>

#include <functional>
#include <string>

#include "oracles/target/contract.h"

namespace stridewise::bench {

class TimedTarget {
 public:
  /// Loads a target for the life of the process. Throws if it is none.
  TimedTarget(const std::string& path, const suite::Registry& registry);

  const char* name() const { return target_->name; }

  /// Judges it on a case. Returns "" if it was right, and otherwise "refused" or "wrong".
  std::string judge(const suite::Case& call) const;

  /// Makes the call once. If the target accepts it, returns a function that makes it again, good
  /// until the target's next call; otherwise an empty one. A target that defines
  /// `stridewise_call_again` is repeated through that, and so is not charged for boxing.
  std::function<void()> call_once(const suite::Spec& spec, StridewiseCall& call) const;

 private:
  const StridewiseTarget* target_;
  suite::Contract contract_;
  void (*call_again_)();
};

}  // namespace stridewise::bench
