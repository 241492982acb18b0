#include "ci/command/gate/corpus.h"

#include <fmt/format.h>

#include <fstream>

#include "ci/command/gate/files.h"
#include "fuzz/mutator.h"
#include "oracles/case/case_file.h"
#include "oracles/case/print.h"
#include "oracles/case/scanner.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/outs.h"

namespace stridewise::suite {
namespace {

constexpr std::string_view kSeedPrefix = "seed-";

// Each worker runs all seeds whenever it starts.
constexpr int64_t kMostSeeds = 20'000;
constexpr Wide kLargestSeedBytes = 64 << 10;

}  // namespace

CorpusSummary check_corpus(const GateOptions& options) {
  CorpusSummary summary;
  std::string text;
  for (const CorpusFile& each : options.corpus) {
    CaseFile file(options.host.registry, each.path, each.name);
    while (std::optional<Case> call = file.next()) {
      try {
        call = ready_to_run(std::move(*call), options.host.max_case_bytes);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}:1: {}", file.where(), error.what()));
      }
      if (!options.specs.empty() && !contains(options.specs, call->spec)) continue;
      to_text(*call, text);
      ++summary.cases;
      summary.digest = mix(summary.digest, hash_text(text));
      if (!each.is_built_in && !summary.own_operators.contains(call->spec))
        summary.own_operators[call->spec] = file.where();
    }
  }
  return summary;
}

void write_seeds(const GateOptions& options, const std::vector<const Spec*>& specs,
                 const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int64_t count = 0;
  for (const CorpusFile& each : options.corpus) {
    CaseFile file(options.host.registry, each.path, each.name);
    while (std::optional<Case> read = file.next()) {
      const Case call = with_default_outs(std::move(*read));
      if (!contains(specs, call.spec) || call.bytes() > kLargestSeedBytes) continue;
      if (count++ == kMostSeeds) return;
      std::ofstream(folder / fmt::format("{}{}", kSeedPrefix, count)) << to_text(call) << '\n';
    }
  }
}

void FuzzedCases::gather() {
  const Clock::time_point start = Clock::now();
  std::vector<Case> cases;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().filename().string().starts_with(kSeedPrefix) ||
        gathered_.contains(entry.path()))
      continue;
    const std::string text = read_file(entry.path());
    if (!text.ends_with('\n')) continue;  // its writer is not done, or was killed
    gathered_.insert(entry.path());
    std::ranges::move(cases_in({reinterpret_cast<const uint8_t*>(text.data()), text.size()},
                               options_.host.registry, specs_),
                      std::back_inserter(cases));
  }
  if (!cases.empty()) options_.keep_fuzzed_cases(cases);
  due_ = Clock::now() +
         std::max<Clock::duration>(std::chrono::milliseconds(500), 20 * (Clock::now() - start));
}

}  // namespace stridewise::suite
