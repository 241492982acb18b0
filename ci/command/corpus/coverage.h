// Runs cases one after another, and tells which reach something that none before them did.
#pragma once

#include <unordered_set>

#include "ci/command/executors/hosted_target.h"

namespace stridewise::suite {

// For each operator apart, coverage is: the target's edges, with how often each ran in powers of
// two; its declared paths; the rules and classes of input, by whether it accepted the call and had
// elements to compare; and each dtype by whether the inputs and the outs are reordered.
class CoverageMeter {
 public:
  // Throws TargetError.
  explicit CoverageMeter(const HostOptions& options);

  // Runs a case that has its outs in every variant. One that fails, or that the target does not
  // take, is never redundant.
  bool is_redundant(const Case& call);

  const Registry& registry() const { return options_.registry; }
  size_t failed() const { return failed_; }
  size_t not_judged() const { return not_judged_; }
  bool saw_edges() const { return saw_edges_; }

 private:
  void start_worker();
  [[noreturn]] void serve();

  HostOptions options_;
  WorkerPool pool_;
  Contract contract_;
  Worker& worker_;
  std::unordered_set<uint64_t> covered_;
  size_t failed_ = 0;
  size_t not_judged_ = 0;
  bool saw_edges_ = false;
};

}  // namespace stridewise::suite
