// Runs single cases, one after another, in a worker that is replaced whenever it dies.
#pragma once

#include "ci/workers/hosted_target.h"
#include "ci/workers/symbolizer.h"

namespace stridewise::suite {

struct ProbeResult {
  bool was_judged = false;  // not if it is too large or no fair test, or if the user interrupts
  std::vector<Failure> failures;

  // The first failure that is like `wanted`, or else nothing.
  std::optional<Failure> like(const Failure& wanted) const;
};

class Prober {
 public:
  Prober(const HostOptions& options, const Contract& contract, Crew& crew, Symbolizer& symbolizer)
      : options_(options),
        contract_(contract),
        crew_(crew),
        symbolizer_(symbolizer),
        worker_(crew.hire()) {}

  // Runs a case that has its outs in one variant, at both placements.
  ProbeResult probe(const Case& call, size_t variant, TimeLimit limit);

  // The same, as the first call of a new process.
  ProbeResult probe_afresh(const Case& call, size_t variant, TimeLimit limit) {
    worker_.stop();
    return probe(call, variant, limit);
  }

  const Contract& contract() const { return contract_; }

 private:
  [[noreturn]] void serve();

  const HostOptions& options_;
  const Contract& contract_;
  Crew& crew_;
  Symbolizer& symbolizer_;
  Worker& worker_;
};

}  // namespace stridewise::suite
