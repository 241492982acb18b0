// What the gate does with case files before and after its stages.
#pragma once

#include <filesystem>

#include "ci/gate/options.h"

namespace stridewise::suite {

// Reads every line, so that bad input is refused before anything runs. Throws InputError.
void check_corpus(const std::vector<CorpusFile>& corpus, int64_t max_case_bytes);

// Writes the small cases of these operators into libFuzzer's folder, one a file.
void plant_seeds(const std::vector<CorpusFile>& corpus, const std::vector<const Spec*>& specs,
                 const std::filesystem::path& folder);

// The cases that libFuzzer added to its folder.
std::vector<Case> harvest(const std::filesystem::path& folder,
                          const std::vector<const Spec*>& specs);

struct CommentedCase {
  Case call;
  std::string comment;  // may be empty
};

// Appends to a case file those cases that no file of its folder holds yet. Returns how many.
size_t add_to_corpus(const std::filesystem::path& file, const std::vector<CommentedCase>& cases);

}  // namespace stridewise::suite
