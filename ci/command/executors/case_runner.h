// Runs single cases, one after another, in a worker that is replaced whenever it dies.
#pragma once

#include "ci/command/executors/hosted_target.h"
#include "ci/command/executors/symbolizer.h"

namespace stridewise::suite {

struct RunResult {
  bool was_judged = false;  // not if it is too large or no fair test, or if the user interrupts
  std::vector<Failure> failures;

  // The first failure that is like `wanted`, or else nothing.
  std::optional<Failure> like(const Failure& wanted) const;
};

class CaseRunner {
 public:
  CaseRunner(const HostOptions& options, const Contract& contract, WorkerPool& pool,
             Symbolizer& symbolizer)
      : options_(options),
        contract_(contract),
        pool_(pool),
        symbolizer_(symbolizer),
        worker_(pool.add()) {}

  // Runs a case that has its outs in one variant, at both placements.
  RunResult run(const Case& call, size_t variant, TimeLimit limit);

  // The same, as the first call of a new process.
  RunResult run_afresh(const Case& call, size_t variant, TimeLimit limit) {
    worker_.stop();
    return run(call, variant, limit);
  }

  const Contract& contract() const { return contract_; }

 private:
  [[noreturn]] void serve();

  const HostOptions& options_;
  const Contract& contract_;
  WorkerPool& pool_;
  Symbolizer& symbolizer_;
  Worker& worker_;
};

}  // namespace stridewise::suite
