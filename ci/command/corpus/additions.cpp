#include "ci/command/corpus/additions.h"

#include <unordered_set>
#include <utility>

#include "ci/command/gate/files.h"
#include "ci/command/gate/sequence_mark.h"
#include "oracles/case/case_file.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kArtifactPrefixes[] = {"crash-", "leak-",      "minimized-from-",
                                                  "oom-",   "slow-unit-", "timeout-"};

using Lines = std::span<const DocumentLine>;

// The lines of the sequence that `lines` start with.
Lines sequence_at(Lines lines) {
  const auto end = std::find_if(lines.begin() + 1, lines.end(), [](const DocumentLine& line) {
    return !line.is_in_sequence || opens_sequence(line.text);
  });
  return {lines.begin(), end};
}

std::string key_of(Lines sequence) {
  std::string key;
  for (const DocumentLine& line : sequence) key += line.is_case() ? line.key + '\n' : "";
  return key;
}

// Appends to one file what the corpus around it lacks.
class Appender {
 public:
  Appender(const Registry& registry, const Destination& destination)
      : file_{&registry, destination.file, is_regression_file(destination.file)} {
    if (fs::exists(destination.file)) file_ = CaseDocument::read(registry, destination.file);
    take_note_of(file_);
    if (destination.corpus == destination.file) return;
    for (const std::string& path : find_case_files({destination.corpus})) {
      if (path != destination.file) take_note_of(CaseDocument::read(registry, path));
    }
  }

  void add(const CaseDocument& source) {
    auto start = source.lines.begin();
    for (auto line = start; line != source.lines.end(); ++line) {
      if (opens_sequence(line->text)) {
        line += std::ssize(sequence_at({line, source.lines.end()})) - 1;
        add_sequence({std::exchange(start, line + 1), line + 1});
      } else if (line->is_case()) {
        add_case(source, {std::exchange(start, line + 1), line + 1});
      }
    }
    if (const Lines rest(start, source.lines.end()); has_new_comment(rest)) append(rest, "");
  }

  const CaseDocument& file() const { return file_; }
  size_t added() const { return added_; }

 private:
  void take_note_of(const DocumentLine& line, bool is_protected) {
    if (!line.comment().empty()) comments_.emplace(line.comment());
    if (line.is_case()) cases_.insert(line.key);
    if (line.is_case() && is_protected) protected_.insert(line.key);
  }

  void take_note_of(const CaseDocument& document) {
    for (auto line = document.lines.begin(); line != document.lines.end(); ++line) {
      take_note_of(*line, document.protects(*line));
      if (opens_sequence(line->text))
        sequences_.insert(key_of(sequence_at({line, document.lines.end()})));
    }
  }

  bool has_new_comment(Lines lines) const {
    return std::ranges::any_of(lines, [&](const DocumentLine& line) {
      return !line.comment().empty() && !comments_.contains(std::string(line.comment()));
    });
  }

  // `lines` are a case, and all that stands between it and the case before.
  void add_case(const CaseDocument& source, Lines lines) {
    const DocumentLine& line = lines.back();
    const bool gains_protection = source.protects(line) && !protected_.contains(line.key);
    if (cases_.contains(line.key) && !gains_protection && !has_new_comment(lines)) return;
    const std::string name = printable(fs::path(source.path).filename().string());
    append(lines, gains_protection && !line.has_comment ? "  # from " + name : "");
    ++added_;
  }

  // `lines` are a sequence, and all that stands between it and the case before.
  void add_sequence(Lines lines) {
    if (!sequences_.insert(key_of(lines)).second && !has_new_comment(lines)) return;
    append(lines, "");
    added_ += std::ranges::count_if(lines, &DocumentLine::is_case);
  }

  // A blank line ends a sequence, and keeps a comment from seeming to be about a case that is not
  // its own.
  void append(Lines lines, const std::string& suffix) {
    while (lines.front().formatted().empty()) lines = lines.subspan(1);
    if (!file_.lines.empty() && !file_.lines.back().formatted().empty() &&
        (file_.lines.back().is_in_sequence || !file_.lines.back().is_case() ||
         !lines.front().is_case())) {
      file_.append("");
    }
    for (const DocumentLine& line : lines) {
      file_.append(line.formatted() + (line.is_case() ? suffix : ""));
      take_note_of(file_.lines.back(), file_.protects(file_.lines.back()));
    }
  }

  CaseDocument file_;
  std::unordered_set<std::string> cases_;
  std::unordered_set<std::string> protected_;
  std::unordered_set<std::string> comments_;
  std::unordered_set<std::string> sequences_;
  size_t added_ = 0;
};

}  // namespace

size_t add_to_corpus(const Registry& registry, const Destination& destination,
                     std::span<const CaseDocument> sources) {
  const FolderLock lock({destination.file});
  Appender appender(registry, destination);
  const size_t lines_before = appender.file().lines.size();
  for (const CaseDocument& source : sources) appender.add(source);
  if (appender.file().lines.size() > lines_before) {
    lock.write(destination.file, appender.file().text());
  }
  return appender.added();
}

std::vector<CaseDocument> read_sources(const Registry& registry, const std::string& path) {
  std::vector<std::string> files = find_case_files({path});
  if (fs::is_directory(path)) {
    for (const auto& entry : fs::directory_iterator(path)) {
      const bool is_hidden = entry.path().filename().string().starts_with('.');
      if (entry.is_regular_file() && !entry.path().has_extension() && !is_hidden) {
        files.push_back(entry.path());
      }
    }
    std::ranges::sort(files);
  }
  std::vector<CaseDocument> sources;
  for (const std::string& file : files) {
    const std::string name = fs::path(file).filename();
    sources.push_back(CaseDocument::read(registry, file));
    sources.back().holds_regressions |= std::ranges::any_of(
        kArtifactPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  }
  return sources;
}

}  // namespace stridewise::suite
