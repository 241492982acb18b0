#include "ci/command/report/summary.h"

#include <set>

#include "oracles/case/print.h"

namespace stridewise::suite {

Findings findings_that_are(Status status, const GateResult& result) {
  Findings chosen;
  for (const Finding& finding : result.findings) {
    if (finding.status == status) chosen.push_back(&finding);
  }
  return chosen;
}

std::array<int64_t, kSeverityNames.size()> count_by_severity(const Findings& findings) {
  std::array<int64_t, kSeverityNames.size()> counts{};
  for (const Finding* finding : findings) ++counts[static_cast<size_t>(finding->severity())];
  return counts;
}

size_t Fault::operator_count() const {
  std::set<const Spec*> specs;
  for (const Finding* finding : findings) specs.insert(finding->call().spec);
  return specs.size();
}

std::vector<Fault> faults_of(const Findings& findings) {
  std::vector<Fault> faults;
  std::map<std::string_view, size_t> numbers;
  for (const Finding* finding : findings) {
    const size_t number = finding->cause.empty()
                              ? faults.size()
                              : numbers.try_emplace(finding->cause, faults.size()).first->second;
    if (number == faults.size()) faults.emplace_back();
    faults[number].findings.push_back(finding);
  }
  return faults;
}

Summary::Summary(const GateResult& result) {
  for (const Fault& fault : faults_of(findings_that_are(Status::New, result))) {
    if (worst.size() < kMostWorst) {
      worst.push_back(fault);
    } else {
      other_findings += fault.findings.size();
    }
    if (fault.operator_count() > 1) shared.push_back(fault);
  }
  // Among equally bad ones, mending the widest does the most good.
  std::ranges::sort(shared, {}, [](const Fault& fault) {
    return std::tuple(fault.worst().severity(), -std::ssize(fault.findings), &fault.worst());
  });
  other_shared = shared.size() - std::min(shared.size(), kMostShared);
  shared.resize(shared.size() - other_shared);
}

std::vector<std::pair<std::string, size_t>> repeats_in(const std::vector<Case>& calls) {
  std::vector<std::pair<std::string, size_t>> repeats;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (i == 0 || calls[i] != calls[i - 1]) repeats.emplace_back(to_text(calls[i]), 0);
    ++repeats.back().second;
  }
  return repeats;
}

DtypeSet dtypes_of(const Finding& finding) {
  DtypeSet dtypes;
  for (const Symptom& symptom : finding.symptoms) dtypes = dtypes | symptom.extent.dtypes;
  return dtypes;
}

std::vector<std::string> variants_of(const Finding& finding) {
  std::vector<std::string> names;
  for (const Symptom& symptom : finding.symptoms) {
    for (const std::string& name : symptom.extent.variants) {
      if (!contains(names, name)) names.push_back(name);
    }
  }
  return names;
}

}  // namespace stridewise::suite
