// A target, loaded in order to be timed.
#pragma once

#include <stridewise/target.h>

#include <functional>
#include <string>

namespace stridewise::bench {

class Contestant {
 public:
  /// Loads a target for the life of the process. Throws if it is none.
  explicit Contestant(const std::string& path);

  const char* name() const { return target_->name; }

  /// Makes the call once. If the target accepts it, returns a function that makes it again, good
  /// until the next `enter`; otherwise an empty one. A target that defines `stridewise_call_again`
  /// is repeated through that, and so is not charged for converting its arguments.
  std::function<void()> enter(StridewiseCall& call) const;

 private:
  const StridewiseTarget* target_;
  void (*call_again_)();
};

}  // namespace stridewise::bench
