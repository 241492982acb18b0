// Picks out what a reader should see first: the worst findings, and the causes that they share.
#pragma once

#include "ci/command/gate/result.h"

namespace stridewise::suite {

// Findings of one status, the worst first.
using Findings = std::vector<const Finding*>;

Findings findings_that_are(Status status, const GateResult& result);

// By Severity.
std::array<int64_t, kSeverityNames.size()> count_by_severity(const Findings& findings);

// The findings that have one cause, or a single one that has none.
struct Fault {
  Findings findings;

  const Finding& worst() const { return *findings.front(); }
  size_t operator_count() const;
};

// The worst comes first.
std::vector<Fault> faults_of(const Findings& findings);

// The few lines with which every format for people sums up the new findings.
struct Summary {
  static constexpr size_t kMostWorst = 6;
  static constexpr size_t kMostShared = 3;

  explicit Summary(const GateResult& result);

  std::vector<Fault> worst;
  size_t other_findings = 0;  // that are in none of those
  std::vector<Fault> shared;  // by several operators
  size_t other_shared = 0;
};

// These cover all of a finding's symptoms, and are empty if that was not measured.
DtypeSet dtypes_of(const Finding& finding);
std::vector<std::string> variants_of(const Finding& finding);

// The text of each call, and how many times in a row it comes.
std::vector<std::pair<std::string, size_t>> repeats_in(const std::vector<Case>& calls);

}  // namespace stridewise::suite
