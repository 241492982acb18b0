// Holds a run against its baseline: which findings are new, which known, and which fixed.
#pragma once

#include "ci/gate/baseline.h"
#include "ci/gate/examiner.h"
#include "ci/gate/triage.h"

namespace stridewise::suite {

class KnownFindings {
 public:
  explicit KnownFindings(const Baseline& baseline) : entries_(baseline.entries) {}

  // Runs the case of each entry before any stage, so that the ledger starts out knowing its bug.
  void try_each(const Run& run, Prober& prober, Triage& triage);

  // Marks the known ones, and adds those that are fixed: their case passes, and no other showed
  // them.
  std::vector<Finding> with_statuses(std::vector<Finding> findings) const;

 private:
  std::vector<Baseline::Entry> entries_;
  std::vector<const Baseline::Entry*> passing_;
};

}  // namespace stridewise::suite
