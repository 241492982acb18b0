// What the gate does with case files before and after its stages.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "ci/command/gate/options.h"

namespace stridewise::suite {

struct CorpusSummary {
  int64_t cases = 0;    // of the operators that the options name
  uint64_t digest = 0;  // of those cases in their order, however they are spelt
  std::map<const Spec*, std::string> own_operators;  // where each first is in the user's own files
};

// Reads every line, so that bad input is refused before anything runs. Throws InputError.
CorpusSummary check_corpus(const GateOptions& options);

// Writes the small cases of these operators into libFuzzer's folder, one a file.
void write_seeds(const GateOptions& options, const std::vector<const Spec*>& specs,
                 const std::filesystem::path& folder);

// Hands the cases that libFuzzer adds to its folder to `keep_fuzzed_cases`, each once.
class FuzzedCases {
 public:
  FuzzedCases(std::filesystem::path folder, const GateOptions& options,
              const std::vector<const Spec*>& specs)
      : folder_(std::move(folder)), options_(options), specs_(specs) {}

  void gather();

  // Seldom enough to take a small part of the time, however large the corpus is.
  void gather_if_due() {
    if (Clock::now() >= due_) gather();
  }

 private:
  std::filesystem::path folder_;
  const GateOptions& options_;
  const std::vector<const Spec*>& specs_;
  std::set<std::filesystem::path> gathered_;
  Clock::time_point due_;
};

}  // namespace stridewise::suite
