#include "ci/gate/corpus.h"

#include <fmt/core.h>

#include <fstream>
#include <unordered_set>

#include "ci/gate/files.h"
#include "fuzz/mutator.h"
#include "oracles/case/case_file.h"
#include "oracles/case/print.h"
#include "oracles/case/scanner.h"
#include "oracles/draw/generate.h"
#include "oracles/expect/outs.h"

namespace stridewise::suite {
namespace {

constexpr std::string_view kSeedPrefix = "seed-";

// Each worker runs all seeds whenever it starts.
constexpr int64_t kMostSeeds = 20'000;
constexpr Wide kLargestSeedBytes = 64 << 10;

}  // namespace

void check_corpus(const std::vector<CorpusFile>& corpus, int64_t max_case_bytes) {
  for (const CorpusFile& each : corpus) {
    CaseFile file(each.path, each.name);
    while (std::optional<Case> call = file.next()) {
      try {
        ready_to_run(std::move(*call), max_case_bytes);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}:1: {}", file.where(), error.what()));
      }
    }
  }
}

void plant_seeds(const std::vector<CorpusFile>& corpus, const std::vector<const Spec*>& specs,
                 const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int64_t count = 0;
  for (const CorpusFile& each : corpus) {
    CaseFile file(each.path, each.name);
    while (std::optional<Case> read = file.next()) {
      const Case call = with_default_outs(std::move(*read));
      if (!contains(specs, call.spec) || call.bytes() > kLargestSeedBytes) continue;
      if (count++ == kMostSeeds) return;
      std::ofstream(folder / fmt::format("{}{}", kSeedPrefix, count)) << to_text(call) << '\n';
    }
  }
}

std::vector<Case> harvest(const std::filesystem::path& folder,
                          const std::vector<const Spec*>& specs) {
  std::vector<Case> cases;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(kSeedPrefix)) continue;
    const std::string text = read_file(entry.path());
    if (!text.ends_with('\n')) continue;  // its writer was killed
    for (Case& call :
         cases_in({reinterpret_cast<const uint8_t*>(text.data()), text.size()}, specs)) {
      cases.push_back(std::move(call));
    }
  }
  return cases;
}

size_t add_to_corpus(const std::filesystem::path& file, const std::vector<CommentedCase>& cases) {
  size_t added = 0;
  update_file(file, [&](std::string text) {
    std::unordered_set<std::string> present;
    for (Case& call : read_cases({file.parent_path().string()})) {
      present.insert(to_text(with_default_outs(std::move(call))));
    }
    for (const auto& [call, comment] : cases) {
      const std::string line = to_text(call);
      if (!present.insert(line).second) continue;
      if (!text.empty() && !text.ends_with('\n')) text += '\n';
      if (!comment.empty()) text += fmt::format("{}# {}\n", text.empty() ? "" : "\n", comment);
      text += line + '\n';
      ++added;
    }
    return text;
  });
  return added;
}

}  // namespace stridewise::suite
