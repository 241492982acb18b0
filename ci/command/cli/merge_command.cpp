// The verb merge: one verdict from the reports of a run's shards.
#include <fmt/format.h>

#include "ci/command/cli/commands.h"
#include "ci/command/gate/files.h"
#include "ci/command/gate/merge.h"
#include "ci/command/gate/progress.h"
#include "ci/command/report/report.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

// A file itself, or each report.json under a folder. A job that died may have left neither.
std::vector<fs::path> reports_at(const fs::path& path) {
  if (!fs::exists(path)) return {};
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    if (entry.path().filename() == "report.json") files.push_back(entry.path());
  }
  return files;
}

// An old merged report must not pass for new. But a shard's may be the only copy of a long run, and
// so may a merged one that is all that there is to merge.
void prepare_merged_report(const Request& request, const std::vector<fs::path>& inputs) {
  const fs::path folder = request.report;
  std::error_code absent;
  const auto is_in_folder = [&](const fs::path& path) {
    return fs::equivalent(path, folder / "report.json", absent);
  };
  const bool is_all =
      inputs.size() == 1 && std::ranges::any_of(request.words, [&](const auto& word) {
        return is_in_folder(word) || fs::equivalent(word, folder, absent);
      });
  for (const fs::path& input : inputs) {
    if (is_in_folder(input) && (is_all || !read_json_report(*request.registry, input).merged)) {
      throw InputError(input.string() + " is to be merged; give --report another folder");
    }
  }
  prepare_report_folder(folder);
}

}  // namespace

int merge_command(const Request& request) {
  std::vector<fs::path> files;
  std::vector<std::string> gaps;
  for (const std::string& word : request.words) {
    const std::vector<fs::path> found = reports_at(word);
    if (found.empty()) gaps.push_back("there is no report in " + printable(word));
    files.insert(files.end(), found.begin(), found.end());
  }
  if (!request.report.empty()) prepare_merged_report(request, files);

  std::vector<ShardResult> shards;
  for (const fs::path& file : files) {
    if (!fs::exists(file)) continue;  // it was the old merged report
    GateResult read = read_json_report(*request.registry, file);
    if (read.merged) {
      tell("passing over {}, which is a merged report\n", file.string());
      continue;
    }
    shards.push_back({file, std::move(read)});
  }

  const GateResult result = merge_shards(std::move(shards), std::move(gaps));
  const ReplayCommand replay = &Finding::recorded_replay;
  const auto print = [&] {
    fmt::print("{}", console_report(result, replay));
    std::fflush(stdout);
  };
  const auto write = [&] {
    if (!request.report.empty()) write_reports(request.report, result, replay);
  };
  try_each({print, write});
  return static_cast<int>(result.verdict());
}

}  // namespace stridewise::suite
