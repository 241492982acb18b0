// Runs single cases, one after another, in a worker that is replaced whenever it dies.
#pragma once

#include "ci/workers/hosted_target.h"

namespace stridewise::suite {

class Prober {
 public:
  Prober(const HostOptions& options, const Contract& contract, Crew& crew)
      : options_(options), contract_(contract), crew_(crew), worker_(crew.hire()) {}

  // Runs a case that has its outs at both placements, in one variant or else in all. Gives nothing
  // if it passes, if it is no fair test of the target, or if the user interrupts.
  std::optional<Failure> probe(const Case& call, std::optional<size_t> variant,
                               double timeout_seconds);

  // Whether the last probe that gave nothing was answered by a kernel.
  bool was_judged() const { return was_judged_; }

  // The next probe is the first call of a new process.
  void refresh() { worker_.stop(); }

 private:
  static constexpr size_t kEveryVariant = SIZE_MAX;

  static constexpr std::string_view kPassed = "passed";

  [[noreturn]] void serve();

  const HostOptions& options_;
  const Contract& contract_;
  Crew& crew_;
  Worker& worker_;
  bool was_judged_ = false;
};

}  // namespace stridewise::suite
