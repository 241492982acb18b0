#include "ci/command/corpus/document.h"

#include <strings.h>

#include <filesystem>

#include "ci/command/gate/sequence_mark.h"
#include "oracles/case/case_file.h"
#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/spec/outs.h"

namespace stridewise::suite {
namespace {

void push_line(std::vector<DocumentLine>& lines, DocumentLine line, std::optional<Case> call) {
  if (call) {
    line.canonical = to_text(*call);
    line.key = to_text(with_default_outs(std::move(*call)));
    line.has_comment = !line.comment().empty() || (!lines.empty() && !lines.back().is_case() &&
                                                   !lines.back().comment().empty());
  }
  line.is_in_sequence =
      opens_sequence(line.text) ||
      (!lines.empty() && lines.back().is_in_sequence && !closes_sequence(line.text));
  lines.push_back(std::move(line));
}

bool names_regressions(const std::filesystem::path& path) {
  constexpr std::string_view kPrefix = "regression";
  return path.filename() == "findings.cases" || std::ranges::any_of(path, [&](const auto& part) {
           return strncasecmp(part.c_str(), kPrefix.data(), kPrefix.size()) == 0;
         });
}

}  // namespace

std::string_view DocumentLine::comment() const {
  const size_t start = text.find('#');
  if (start == std::string::npos) return {};
  return std::string_view(text).substr(start, text.find_last_not_of(" \t") + 1 - start);
}

std::string DocumentLine::formatted() const {
  if (!is_case()) return std::string(comment());
  const std::string result = concat(canonical, comment().empty() ? "" : "  ", comment());
  // Spelling out the defaults may pass the limit, and then the line could not be read back.
  return result.size() <= kMaxLineBytes ? result : text;
}

CaseDocument CaseDocument::read(const Registry& registry, const std::string& path,
                                const std::string& name) {
  CaseFile file(registry, path, name);
  CaseDocument document{&registry, path, is_regression_file(path)};
  while (file.read_line()) push_line(document.lines, {file.line(), file.line_end()}, file.parse());
  return document;
}

void CaseDocument::append(std::string text) {
  std::optional<Case> call = parse_line(text, *registry);
  const std::string_view end =
      lines.empty() || lines.front().end.empty() ? "\n" : lines.front().end;
  if (!lines.empty() && lines.back().end.empty()) lines.back().end = end;
  push_line(lines, {std::move(text), end}, std::move(call));
}

std::string CaseDocument::text() const {
  std::string result;
  for (const DocumentLine& line : lines) result.append(line.text).append(line.end);
  return result;
}

bool is_regression_file(const std::string& path) {
  std::error_code unresolved;
  return names_regressions(std::filesystem::path(path).lexically_normal()) ||
         names_regressions(
             std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved));
}

}  // namespace stridewise::suite
