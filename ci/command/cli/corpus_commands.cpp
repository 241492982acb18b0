// The verbs of `corpus`: add, format, dedupe, minimize and stats.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ci/command/cli/commands.h"
#include "ci/command/corpus/additions.h"
#include "ci/command/corpus/edits.h"
#include "ci/command/corpus/statistics.h"
#include "ci/command/gate/progress.h"
#include "ci/command/gate/wording.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

bool names_case_file(const fs::path& path) {
  return strcasecmp(path.extension().c_str(), ".cases") == 0;
}

Destination destination_of(const fs::path& given) {
  if (names_case_file(given) && !fs::is_directory(given)) return {given, given};
  if (given.empty() || (fs::exists(given) && !fs::is_directory(given))) {
    throw InputError(
        concat("--to takes a folder or a .cases file, found '", printable(given.string()), "'"));
  }
  return {given / "added.cases", given};
}

CaseDocument typed_cases(const Registry& registry, const std::string& text) {
  CaseDocument document{&registry};
  try {
    for (size_t start = 0; start < text.size();) {
      const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
      document.append(text.substr(start, end - start));
      start = end + 1;
    }
  } catch (const SyntaxError& error) {
    throw InputError(
        fmt::format("<argument>:{}:{}: {}", document.lines.size() + 1, error.column, error.what()));
  }
  return document;
}

std::vector<CaseDocument> sources_of(const Request& request) {
  std::vector<CaseDocument> sources;
  for (const std::string& word : request.joined_words()) {
    if (std::error_code too_long; word == "-") {
      sources.push_back(CaseDocument::read(*request.registry, "/dev/stdin", "<stdin>"));
    } else if (word.find('=') != std::string::npos && !fs::exists(word, too_long)) {
      sources.push_back(typed_cases(*request.registry, word));
    } else {
      std::ranges::move(read_sources(*request.registry, word), std::back_inserter(sources));
    }
  }
  return sources;
}

int report_no_cases() {
  tell("found no cases\n");
  return 3;
}

int report_removal(const Removal& removal) {
  if (removal.cases == 0) return report_no_cases();
  fmt::print("removed {} of {}\n", removal.removed, count_of(removal.cases, "case"));
  return 0;
}

void print_as_json(const std::vector<CorpusCounts>& rows) {
  nlohmann::ordered_json object;
  for (const CorpusCounts& row : rows) {
    object[std::string(row.name)] = {{"cases", row.cases},
                                     {"valid", row.valid},
                                     {"duplicates", row.duplicates},
                                     {"protected", row.protected_cases},
                                     {"rules_reached", row.rules_reached},
                                     {"rules", row.rules},
                                     {"classes_reached", row.classes_reached},
                                     {"classes", row.classes}};
  }
  fmt::print("{}\n", object.dump(1));
}

void print_as_table(const std::vector<CorpusCounts>& rows) {
  constexpr std::string_view kRow = "{:<22} {:>8} {:>8} {:>10} {:>9} {:>9} {:>9}\n";
  fmt::print(kRow, "operator", "cases", "valid", "duplicates", "protected", "rules", "classes");
  for (const CorpusCounts& row : rows) {
    fmt::print(kRow, row.name, row.cases, row.valid, row.duplicates, row.protected_cases,
               concat(row.rules_reached, "/", row.rules),
               concat(row.classes_reached, "/", row.classes));
  }
}

}  // namespace

int corpus_add_command(const Request& request) {
  const Destination destination = destination_of(request.destination);
  const std::vector<CaseDocument> sources = sources_of(request);
  size_t given = 0;
  for (const CaseDocument& source : sources) {
    given += std::ranges::count_if(source.lines, &DocumentLine::is_case);
  }
  if (given == 0) return report_no_cases();
  fmt::print("added {} of {} to {}\n", add_to_corpus(*request.registry, destination, sources),
             count_of(given, "case"), destination.file.string());
  return 0;
}

int corpus_format_command(const Request& request) {
  const std::vector<std::string> changed =
      format_corpus(*request.registry, request.words, request.only_check);
  for (const std::string& file : changed) {
    fmt::print("{} {}\n", request.only_check ? "would format" : "formatted", file);
  }
  return request.only_check && !changed.empty() ? 1 : 0;
}

int corpus_dedupe_command(const Request& request) {
  return report_removal(dedupe_corpus(*request.registry, request.words));
}

int corpus_minimize_command(const Request& request) {
  CoverageMeter meter(request.host_options());
  if (!meter.saw_edges()) {
    tell(
        "the target has no coverage counters, so only its declared paths, the rules and the "
        "classes of input count, and a case may go that alone reaches some of its code; build it "
        "with -fsanitize=fuzzer-no-link to keep those\n");
  }
  const Removal removal = minimize_corpus(request.words, meter);
  const int status = report_removal(removal);
  if (meter.failed() > 0) fmt::print("kept {} that failed\n", count_of(meter.failed(), "case"));
  if (meter.not_judged() > 0) {
    fmt::print("kept {} that could not be judged\n", count_of(meter.not_judged(), "case"));
  }
  for (const auto& [file, copy] : removal.copies) {
    fmt::print("the removed cases are in {}\n", copy);
    if (!names_case_file(file)) continue;
    fmt::print("  to put them back: {} corpus add --to {} {}\n", shell_quoted(request.command),
               shell_quoted(file), shell_quoted(copy));
  }
  return status;
}

int corpus_stats_command(const Request& request) {
  const std::vector<CorpusCounts> rows =
      count_corpus(*request.registry, read_corpus(*request.registry, request.words));
  if (rows.back().cases == 0) return report_no_cases();
  (request.json ? print_as_json : print_as_table)(rows);
  return 0;
}

}  // namespace stridewise::suite
