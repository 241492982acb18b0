// Adds cases to a corpus, with their comments, unless it has them already.
#pragma once

#include <filesystem>

#include "ci/command/corpus/document.h"

namespace stridewise::suite {

struct Destination {
  std::filesystem::path file;
  std::filesystem::path corpus;  // where to look for copies: the file itself, or its folder
};

// A case that the corpus has is added again only if it brings a new comment, or is protected where
// the copy is not. One from a source that holds regressions is protected by a comment that names
// the source. A sequence is added whole, or not at all. Returns how many were added. Throws
// InputError.
size_t add_to_corpus(const Registry& registry, const Destination& destination,
                     std::span<const CaseDocument> sources);

// A file of cases, or in a folder the .cases files and those with no extension, as libFuzzer names
// its inputs. libFuzzer's artifacts count as regressions. Throws InputError.
std::vector<CaseDocument> read_sources(const Registry& registry, const std::string& path);

}  // namespace stridewise::suite
