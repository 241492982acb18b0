// The file in which people record the findings, restrictions and leniencies that they accept.
#pragma once

#include <map>

#include "ci/command/gate/finding.h"
#include "oracles/spec/leniency.h"
#include "oracles/spec/predicate.h"

namespace stridewise::suite {

constexpr int64_t kBaselineFormat = 1;

struct Baseline {
  // What one [[finding]] table excuses: one symptom. Only its case is required.
  struct Excuse {
    Case call;  // with its outs
    std::optional<Kind> kind;
    std::optional<Severity> severity;
    std::optional<bool> valid;      // whether the call was
    std::optional<Extent> extent;   // no variants means the target's first
    std::string says;               // of a crash, as in a Site
    std::optional<int64_t> one_in;  // of a flaky failure: how many cases there were to each
    std::optional<std::vector<Case>> after;  // the earlier calls, if the case ends a sequence

    bool operator==(const Excuse&) const = default;
  };

  // Positions in the file's text.
  struct Span {
    size_t start = 0;
    size_t end = 0;
  };

  struct Entry : Excuse {
    std::string id;
    std::string reason;
    size_t first_line = 0;  // from 1
    size_t last_line = 0;
    std::map<std::string, Span, std::less<>> values;  // by key
  };

  std::vector<Entry> entries;
  std::vector<Restriction> restrictions;
  std::vector<Leniency> leniencies;
};

// What a run would change in its baseline.
struct BaselineEdits {
  std::vector<Baseline::Entry> added;
  std::vector<std::pair<Baseline::Excuse, Baseline::Excuse>> rewritten;  // before and after
  std::vector<Baseline::Excuse> removed;
};

// Throws InputError, naming the file and the line.
Baseline parse_baseline(const Registry& registry, const std::string& text, const std::string& name);

}  // namespace stridewise::suite
