#include "ci/command/corpus/edits.h"

#include <map>
#include <unordered_set>

#include "ci/command/gate/files.h"
#include "oracles/case/case_file.h"
#include "oracles/case/parse.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

using LineSet = std::unordered_set<const DocumentLine*>;

constexpr std::string_view kRemovedSuffix = ".removed";

std::vector<CaseDocument> read_each_once(const Registry& registry,
                                         const std::vector<std::string>& files) {
  std::vector<CaseDocument> documents;
  std::map<fs::path, size_t> numbers;
  for (const std::string& file : files) {
    const fs::path real = fs::is_regular_file(file) ? fs::canonical(file) : fs::path(file);
    const auto [entry, is_new] = numbers.emplace(real, documents.size());
    if (is_new) documents.push_back(CaseDocument::read(registry, file));
    documents[entry->second].holds_regressions |= is_regression_file(file);
  }
  return documents;
}

std::vector<std::string> rewritable_files(const std::vector<std::string>& paths) {
  std::vector<std::string> files = find_case_files(paths);
  // A shell's wildcard names these too, and a removed case must not stand in for one that stayed.
  std::erase_if(files, [](const std::string& file) { return file.ends_with(kRemovedSuffix); });
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file)) throw InputError(file + ": is no file that can be rewritten");
  }
  return files;
}

// A corpus that no other job writes to.
struct HeldCorpus {
  HeldCorpus(const Registry& registry, const std::vector<std::string>& paths)
      : files(rewritable_files(paths)),
        lock({files.begin(), files.end()}),
        documents(read_each_once(registry, files)) {}

  // An editor takes no lock, and minimizing may take minutes.
  void refuse_if_changed() const {
    for (const CaseDocument& document : documents) {
      if (read_file(document.path) == document.text()) continue;
      throw InputError(document.path + ": changed while the command ran; nothing was written");
    }
  }

  // Adds the document's doomed cases to the file of its removed ones, and returns that file's name.
  std::string copy_doomed(const CaseDocument& document, const LineSet& doomed) const {
    // The lock is on the folder in which the file really is.
    const fs::path file = document.path;
    std::string path = (fs::is_symlink(file) ? fs::canonical(file) : file).string();
    path += kRemovedSuffix;
    const fs::file_status status = fs::symlink_status(path);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
      throw InputError(path + ": is no file that can take the removed cases");
    }
    CaseDocument copy = fs::exists(status) ? CaseDocument::read(*document.registry, path)
                                           : CaseDocument{document.registry};
    std::unordered_set<std::string> keys;
    for (const DocumentLine& line : copy.lines) keys.insert(line.key);
    for (const DocumentLine& line : document.lines) {
      if (doomed.contains(&line) && keys.insert(line.key).second) copy.append(line.formatted());
    }
    lock.write(path, copy.text());
    return path;
  }

  // What stands in for a removed case is never removed, so a kill between two files loses nothing.
  Removal remove(const LineSet& doomed, bool keep_copies) const {
    refuse_if_changed();
    Removal removal{.removed = doomed.size()};
    for (const CaseDocument& document : documents) {
      const auto is_doomed = [&](const DocumentLine& line) { return doomed.contains(&line); };
      if (keep_copies && std::ranges::any_of(document.lines, is_doomed)) {
        removal.copies.emplace_back(document.path, copy_doomed(document, doomed));
      }
    }
    for (const CaseDocument& document : documents) {
      removal.cases += std::ranges::count_if(document.lines, &DocumentLine::is_case);
      CaseDocument rest{document.registry};
      std::ranges::copy_if(document.lines, std::back_inserter(rest.lines),
                           [&](const DocumentLine& line) { return !doomed.contains(&line); });
      if (rest.lines.size() < document.lines.size()) lock.write(document.path, rest.text());
    }
    return removal;
  }

  std::vector<std::string> files;
  FolderLock lock;
  std::vector<CaseDocument> documents;
};

}  // namespace

std::vector<CaseDocument> read_corpus(const Registry& registry,
                                      const std::vector<std::string>& paths) {
  return read_each_once(registry, find_case_files(paths));
}

std::vector<std::string> format_corpus(const Registry& registry,
                                       const std::vector<std::string>& paths, bool only_check) {
  const HeldCorpus corpus(registry, paths);
  if (corpus.files.empty()) throw std::runtime_error("found no .cases files");
  corpus.refuse_if_changed();
  std::vector<std::string> changed;
  for (const CaseDocument& document : corpus.documents) {
    std::string text;
    for (const DocumentLine& line : document.lines) text += line.formatted() + '\n';
    if (text == document.text()) continue;
    if (!only_check) corpus.lock.write(document.path, text);
    changed.push_back(document.path);
  }
  return changed;
}

Removal dedupe_corpus(const Registry& registry, const std::vector<std::string>& paths) {
  const HeldCorpus corpus(registry, paths);
  std::unordered_set<std::string_view> kept;
  for (const CaseDocument& document : corpus.documents) {
    for (const DocumentLine& line : document.lines) {
      if (document.protects(line)) kept.insert(line.key);
    }
  }
  LineSet doomed;
  for (const CaseDocument& document : corpus.documents) {
    std::unordered_set<std::string_view> kept_here;
    for (const DocumentLine& line : document.lines) {
      if (line.has_comment) kept_here.insert(line.key);
    }
    auto& rivals = document.holds_regressions ? kept_here : kept;
    for (const DocumentLine& line : document.lines) {
      if (line.is_case() && !line.has_comment && !line.is_in_sequence &&
          !rivals.insert(line.key).second) {
        doomed.insert(&line);
      }
    }
  }
  return corpus.remove(doomed, /*keep_copies=*/false);
}

Removal minimize_corpus(const std::vector<std::string>& paths, CoverageMeter& meter) {
  const Registry& registry = meter.registry();
  struct Candidate {
    bool may_go;
    Wide bytes;
    const DocumentLine* line;
  };
  const HeldCorpus corpus(registry, paths);
  std::vector<Candidate> candidates;
  for (const CaseDocument& document : corpus.documents) {
    for (const DocumentLine& line : document.lines) {
      if (!line.is_case()) continue;
      candidates.push_back(
          {!document.protects(line), parse_printed(line.key, registry).bytes(), &line});
    }
  }
  std::ranges::sort(candidates, {}, [](const Candidate& each) {
    return std::tuple(each.may_go, each.bytes, std::string_view(each.line->key), each.line);
  });
  LineSet doomed;
  for (const Candidate& each : candidates) {
    if (meter.is_redundant(parse_printed(each.line->key, registry)) && each.may_go)
      doomed.insert(each.line);
  }
  return corpus.remove(doomed, /*keep_copies=*/true);
}

}  // namespace stridewise::suite
