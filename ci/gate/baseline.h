// The file in which people record the findings and restrictions that they accept.
#pragma once

#include "ci/gate/finding.h"
#include "oracles/classes/predicate.h"

namespace stridewise::suite {

struct Baseline {
  struct Entry {
    std::string id;  // may be left out, and is then that of the case's finding
    Case call;       // with its outs
    std::optional<Kind> kind;
    std::string reason;
    size_t first_line;  // from 1
    size_t last_line;
  };

  std::vector<Entry> entries;
  std::vector<Restriction> restrictions;
};

// Throws InputError, naming the file and the line.
Baseline parse_baseline(const std::string& text, const std::string& name, int64_t max_case_bytes);

// `text` with the new findings added and the fixed ones taken out. Every other line stays as it
// is, reasons and comments included. Throws InputError.
std::string updated_baseline(const std::string& text, const std::string& name,
                             const std::vector<Finding>& findings);

}  // namespace stridewise::suite
