// Counts what a corpus holds and reaches, by the specs alone.
#pragma once

#include "ci/command/corpus/document.h"

namespace stridewise::suite {

struct CorpusCounts {
  std::string_view name;  // of the operator, or "all"
  size_t cases = 0;
  size_t valid = 0;
  size_t duplicates = 0;
  size_t protected_cases = 0;
  size_t rules_reached = 0;
  size_t rules = 0;
  size_t classes_reached = 0;
  size_t classes = 0;
};

// A row for each operator that has any case, and last their sum.
std::vector<CorpusCounts> count_corpus(const Registry& registry,
                                       const std::vector<CaseDocument>& documents);

}  // namespace stridewise::suite
