// What the gate does with case files before and after its stages.
#pragma once

#include <filesystem>

#include "ci/gate/options.h"

namespace stridewise::suite {

struct CorpusSummary {
  int64_t cases = 0;    // of the operators that the options name
  uint64_t digest = 0;  // of those cases in their order, however they are spelt
};

// Reads every line, so that bad input is refused before anything runs. Throws InputError.
CorpusSummary check_corpus(const GateOptions& options);

// Writes the small cases of these operators into libFuzzer's folder, one a file.
void plant_seeds(const std::vector<CorpusFile>& corpus, const std::vector<const Spec*>& specs,
                 const std::filesystem::path& folder);

// The cases that libFuzzer added to its folder.
std::vector<Case> harvest(const std::filesystem::path& folder,
                          const std::vector<const Spec*>& specs);

}  // namespace stridewise::suite
