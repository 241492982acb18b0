// Rewrites the files of a corpus: formats them, and takes out cases that add nothing.
#pragma once

#include "ci/command/corpus/coverage.h"
#include "ci/command/corpus/document.h"

namespace stridewise::suite {

// Each of these holds a lock on the corpus throughout, and reads all of it before it writes any.
// They throw InputError, also if somebody changed a file in between.

// Returns the files that are not in canonical form, and rewrites them unless `only_check`.
std::vector<std::string> format_corpus(const Registry& registry,
                                       const std::vector<std::string>& paths, bool only_check);

struct Removal {
  size_t cases = 0;  // that there were
  size_t removed = 0;
  std::vector<std::pair<std::string, std::string>>
      copies;  // a file, and the one that took its cases
};

// Keeps one copy of each case, a protected one if there is any. A copy with a comment stays too,
// and so does one in each file of regressions. A sequence stays whole.
Removal dedupe_corpus(const Registry& registry, const std::vector<std::string>& paths);

// Keeps the protected cases, and of the others the smallest that add coverage. The rest of each
// FILE are first added to FILE.removed beside it, which is no part of the corpus.
Removal minimize_corpus(const std::vector<std::string>& paths, CoverageMeter& meter);

// The case files under `paths`, each once however many names it has there.
std::vector<CaseDocument> read_corpus(const Registry& registry,
                                      const std::vector<std::string>& paths);

}  // namespace stridewise::suite
