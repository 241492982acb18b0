#include "ci/command/gate/baseline_update.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <sstream>

#include "oracles/case/print.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {
namespace {

using Fields = std::vector<std::pair<std::string_view, std::string>>;

std::string toml_string(std::string_view text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value<std::string>(text),
                                 toml::format_flags::allow_unicode_strings);
  return std::move(stream).str();
}

std::string toml_list(std::vector<std::string> names) {
  for (std::string& name : names) name = toml_string(name);
  return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string dtypes_text(DtypeSet dtypes) {
  return dtypes == DtypeSet::all() ? toml_string("all") : toml_list(dtypes.names());
}

Fields fields_of(const Baseline::Excuse& excuse) {
  Fields fields;
  if (excuse.kind) fields.emplace_back("kind", toml_string(kind_name(*excuse.kind)));
  if (excuse.severity)
    fields.emplace_back("severity", toml_string(severity_name(*excuse.severity)));
  if (excuse.valid) fields.emplace_back("calls", toml_string(*excuse.valid ? "valid" : "invalid"));
  if (const std::optional<Extent>& extent = excuse.extent) {
    fields.emplace_back("dtypes", dtypes_text(extent->dtypes));
    if (!extent->mixed_with.empty())
      fields.emplace_back("mixed_with", dtypes_text(extent->mixed_with));
    if (!extent->variants.empty()) fields.emplace_back("variants", toml_list(extent->variants));
    if (extent->max_rank < kMaxRank) fields.emplace_back("max_rank", concat(extent->max_rank));
  }
  if (!excuse.says.empty()) fields.emplace_back("says", toml_string(excuse.says));
  if (excuse.one_in) fields.emplace_back("one_in", concat(*excuse.one_in));
  if (excuse.after) {
    std::string list = "[";
    for (const Case& call : *excuse.after) list += concat("\n  ", toml_string(to_text(call)), ",");
    fields.emplace_back("after", list + (excuse.after->empty() ? "]" : "\n]"));
  }
  fields.emplace_back("case", toml_string(to_text(excuse.call)));
  return fields;
}

class Editor {
 public:
  explicit Editor(std::string text)
      : text_(std::move(text)), line_end_(text_.find("\r\n") == std::string::npos ? "\n" : "\r\n") {
    if (!text_.empty() && !text_.ends_with('\n')) text_ += line_end_;
  }

  // Entries must be edited from the last to the first, since each edit moves what follows it.
  void remove(const Baseline::Entry& entry) {
    size_t start = start_of_line(entry.first_line);
    const size_t end = start_of_line(entry.last_line + 1);
    if (std::string_view(text_).substr(0, start).ends_with(concat("\n", line_end_)))
      start -= line_end_.size();
    text_.erase(start, end - start);
  }

  // Changes only the values that differ, so the comments beside them stay. New keys go before the
  // case.
  void rewrite(const Baseline::Entry& entry, const Baseline::Excuse& after) {
    const Fields before = fields_of(entry);
    std::map<size_t, std::pair<size_t, std::string>, std::greater<>>
        changes;  // by start: the end, and the text
    const size_t case_line = text_.rfind('\n', entry.values.at("case").start) + 1;
    const auto start_of = [&](Baseline::Span value) { return text_.rfind('\n', value.start) + 1; };
    const Fields wanted = fields_of(after);
    for (const auto& field : wanted) {
      if (const auto old = entry.values.find(field.first); old == entry.values.end()) {
        changes.try_emplace(case_line, case_line, "").first->second.second += line_of(field);
      } else if (!contains(before, field)) {
        changes[old->second.start] = {old->second.end, field.second + comments_in(old->second)};
      }
    }
    for (const auto& [key, value] : before) {
      const auto old = entry.values.find(key);
      if (old == entry.values.end() ||
          std::ranges::count(wanted, key, &Fields::value_type::first) > 0)
        continue;
      const size_t end = old->second.end;
      const bool ends_line = std::string_view(text_).substr(end).starts_with(line_end_);
      changes[start_of(old->second)] = {end + (ends_line ? line_end_.size() : 0), ""};
    }
    for (const auto& [start, change] : changes)
      text_.replace(start, change.first - start, change.second);
  }

  void add(const Baseline::Entry& entry) {
    text_ += concat(line_end_, "[[finding]]", line_end_, line_of({"id", toml_string(entry.id)}));
    for (const auto& field : fields_of(entry)) text_ += line_of(field);
    text_ += line_of({"reason", toml_string(entry.reason)});
  }

  const std::string& text() const { return text_; }

 private:
  std::string line_of(const Fields::value_type& field) const {
    std::string line = concat(field.first, " = ");
    for (const char letter : field.second + '\n')
      line += letter == '\n' ? line_end_ : std::string_view(&letter, 1);
    return line;
  }

  // Those inside a list that runs over several lines, each on a line of its own.
  std::string comments_in(Baseline::Span value) const {
    std::string comments;
    if (text_[value.start] != '[') return comments;
    for (size_t at = value.start; (at = text_.find_first_of("#\"'", at)) < value.end;) {
      const bool is_comment = text_[at] == '#';
      const size_t end =
          is_comment ? text_.find_first_of("\r\n", at) : text_.find(text_[at], at + 1);
      if (is_comment) comments += concat(line_end_, text_.substr(at, end - at));
      at = end + 1;
    }
    return comments;
  }

  size_t start_of_line(size_t number) const {
    size_t start = 0;
    while (--number > 0) start = text_.find('\n', start) + 1;
    return start;
  }

  std::string text_;
  std::string_view line_end_;
};

}  // namespace

std::string updated_baseline(const Registry& registry, const std::string& text,
                             const std::string& name, const BaselineEdits& edits) {
  const std::vector<Baseline::Entry> entries = parse_baseline(registry, text, name).entries;
  Editor editor(
      !text.empty()
          ? text
          : fmt::format(
                "# Findings that are known and accepted. Give each a reason; updates keep it.\n"
                "format = {}\n",
                kBaselineFormat));
  size_t expected = entries.size();
  for (size_t place = entries.size(); place-- > 0;) {
    const Baseline::Entry& entry = entries[place];
    const Baseline::Excuse& excuse = entry;
    const auto rewritten =
        std::ranges::find(edits.rewritten, excuse, [](const auto& pair) { return pair.first; });
    if (contains(edits.removed, excuse)) {
      editor.remove(entry);
      --expected;
    } else if (rewritten != edits.rewritten.end()) {
      editor.rewrite(entry, rewritten->second);
    }
  }
  for (const Baseline::Entry& entry : edits.added) {
    if (std::ranges::any_of(entries, [&](const Baseline::Excuse& each) { return each == entry; }))
      continue;
    editor.add(entry);
    ++expected;
  }
  try {
    if (parse_baseline(registry, editor.text(), name).entries.size() == expected)
      return editor.text();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the cause is the same
  }
  throw InputError(name + ": to be updated, each finding must be a [[finding]] table of its own");
}

}  // namespace stridewise::suite
