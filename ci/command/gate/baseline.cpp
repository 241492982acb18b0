#include "ci/command/gate/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "oracles/case/parse.h"
#include "oracles/case/text.h"
#include "oracles/shrink/identity.h"
#include "oracles/spec/outs.h"

namespace stridewise::suite {
namespace {

// toml++ limits the depth of brackets, but overflows the stack on a key with very many parts. A
// baseline has no use for such keys, nor for any other dot outside strings and comments.
constexpr int kMostDots = 64;

// The position of the dot that passes the limit, if there is one.
std::optional<size_t> excess_dot(std::string_view text) {
  int dots = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '.' && ++dots > kMostDots) return at;
    if (letter == '#') at = std::min(text.find('\n', at), text.size());
    if (letter != '"' && letter != '\'') continue;
    const std::string triple(3, letter);
    const std::string_view quote =
        std::string_view(triple).substr(0, text.substr(at, 3) == triple ? 3 : 1);
    for (at += quote.size(); at < text.size() && !text.substr(at).starts_with(quote); ++at) {
      if (letter == '"' && text[at] == '\\') ++at;
    }
    // A long string may end in quotes of its own.
    while (quote.size() > 1 && at + 1 < text.size() && text[at + 1] == letter) ++at;
  }
  return std::nullopt;
}

class BaselineReader {
 public:
  BaselineReader(const Registry& registry, const std::string& text, const std::string& name)
      : registry_(registry), text_(text), name_(name) {
    for (size_t end = 0; (end = text.find('\n', end)) != std::string::npos;)
      line_starts_.push_back(++end);
  }

  Baseline read() const {
    const toml::table root = parse(text_);
    check_keys(root, {"format", "finding", "restriction", "leniency"});
    if (const toml::node* format = root.get("format");
        format != nullptr && format->value<int64_t>() != kBaselineFormat) {
      fail(*format, fmt::format("this release reads baselines of format {}{}", kBaselineFormat,
                                format->is_string() ? "; write the number without quotes" : ""));
    }
    Baseline baseline;
    for (const toml::table* table : tables(root, "finding")) {
      baseline.entries.push_back(read_entry(*table));
    }
    for (const toml::table* table : tables(root, "restriction")) {
      baseline.restrictions.push_back(read_restriction(*table));
    }
    for (const toml::table* table : tables(root, "leniency"))
      baseline.leniencies.push_back(read_leniency(*table));
    return baseline;
  }

 private:
  [[noreturn]] void fail(const toml::node& node, std::string_view message) const {
    throw InputError(fmt::format("{}:{}: {}", name_, node.source().begin.line, message));
  }

  toml::table parse(const std::string& text) const {
    if (text.find('\0') != std::string::npos) {
      throw InputError(name_ + ": expected UTF-8 text, found a NUL byte; is the file UTF-16?");
    }
    if (const std::optional<size_t> dot = excess_dot(text)) {
      throw InputError(fmt::format(
          "{}:{}: keys are nested too deeply; the limit is {} dots in all", name_,
          std::ranges::upper_bound(line_starts_, *dot) - line_starts_.begin(), kMostDots));
    }
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      throw InputError(fmt::format("{}:{}:{}: {}", name_, error.source().begin.line,
                                   error.source().begin.column, printable(error.description())));
    }
  }

  // A mistyped key would otherwise be a restriction or a finding that silently is not there.
  void check_keys(const toml::table& table, const std::vector<std::string_view>& known) const {
    for (const auto& [key, node] : table) {
      if (contains(known, key.str())) continue;
      fail(node,
           concat("unknown key '", printable(key.str()), "'", did_you_mean(key.str(), known)));
    }
  }

  std::vector<const toml::table*> tables(const toml::table& root, std::string_view key) const {
    std::vector<const toml::table*> result;
    const toml::node* node = root.get(key);
    if (node == nullptr) return result;
    if (!node->is_array_of_tables()) fail(*node, fmt::format("expected [[{}]] tables", key));
    for (const toml::node& each : *node->as_array()) result.push_back(each.as_table());
    return result;
  }

  std::string text_at(const toml::table& table, std::string_view key, bool required) const {
    const toml::node* node = table.get(key);
    if (node == nullptr && required) fail(table, fmt::format("this table needs '{}'", key));
    if (node != nullptr && !node->is_string())
      fail(*node, fmt::format("'{}' must be a string", key));
    return node == nullptr ? "" : node->as_string()->get();
  }

  // The place in `names` of the one that `key` gives, if the table has that key.
  template <class Value>
  std::optional<Value> choice_at(const toml::table& table, std::string_view key,
                                 std::span<const std::string_view> names) const {
    const std::string name = text_at(table, key, false);
    if (name.empty()) return std::nullopt;
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return static_cast<Value>(found - names.begin());
    fail(*table.get(key),
         fmt::format("unknown {} '{}'; expected one of: {}{}", key, printable(name),
                     fmt::join(names, ", "), did_you_mean(name, {names.begin(), names.end()})));
  }

  std::optional<int64_t> number_at(const toml::table& table, std::string_view key,
                                   int64_t most) const {
    const toml::node* node = table.get(key);
    if (node == nullptr) return std::nullopt;
    const int64_t number = node->is_integer() ? node->as_integer()->get() : 0;
    if (number < 1 || number > most)
      fail(*node, fmt::format("'{}' must be a whole number from 1 to {}", key, most));
    return number;
  }

  // A list of names, or just one.
  std::vector<std::string> names_at(const toml::table& table, std::string_view key) const {
    const toml::node* node = table.get(key);
    if (node == nullptr) return {};
    if (node->is_string()) return {node->as_string()->get()};
    const toml::array* list = node->as_array();
    if (list == nullptr || !list->is_homogeneous<std::string>())
      fail(*node, fmt::format("'{}' must be a list of one or more names in quotes", key));
    std::vector<std::string> names;
    for (const toml::node& each : *list) names.push_back(each.as_string()->get());
    return names;
  }

  DtypeSet dtypes_at(const toml::table& table, std::string_view key, DtypeSet if_absent) const {
    if (!table.contains(key)) return if_absent;
    DtypeSet dtypes;
    for (const std::string& name : names_at(table, key)) {
      if (name == "all") {
        dtypes = dtypes | DtypeSet::all();
      } else if (!dtypes.add(name)) {
        const std::vector<std::string> known = DtypeSet::all().names();
        fail(*table.get(key), concat("unknown dtype '", printable(name), "'",
                                     did_you_mean(name, {known.begin(), known.end()})));
      }
    }
    return dtypes;
  }

  std::optional<Extent> extent_in(const toml::table& table, const Case& call) const {
    if (std::ranges::none_of(std::array{"dtypes", "mixed_with", "variants", "max_rank"},
                             [&](const char* key) { return table.contains(key); })) {
      return std::nullopt;
    }
    const Profile own = Profile::of(call);
    return Extent{dtypes_at(table, "dtypes", own.dtype),
                  dtypes_at(table, "mixed_with", own.other_dtypes), names_at(table, "variants"),
                  number_at(table, "max_rank", kMaxRank).value_or(kMaxRank)};
  }

  // toml++ counts columns in code points.
  size_t offset_of(toml::source_position position) const {
    size_t offset = line_starts_[position.line - 1];
    for (size_t column = 1; column < position.column; ++column) {
      for (++offset; offset < text_.size() && (text_[offset] & 0xc0) == 0x80;) ++offset;
    }
    return offset;
  }

  // It may be too large for this run, and is then not tried.
  Case case_in(const toml::node& node, const std::string& text) const {
    try {
      return ready_to_run(parse_case(text, registry_), INT64_MAX);
    } catch (const InputError& error) {
      fail(node, fmt::format("in the case: {}", error.what()));
    }
  }

  std::vector<Case> cases_in(const toml::node& node) const {
    const toml::array* list = node.as_array();
    if (list == nullptr || !(list->empty() || list->is_homogeneous<std::string>()))
      fail(node, "'after' must be a list of cases in quotes");
    std::vector<Case> calls;
    for (const toml::node& each : *list) calls.push_back(case_in(each, each.as_string()->get()));
    return calls;
  }

  Baseline::Entry read_entry(const toml::table& table) const {
    check_keys(table, {"id", "kind", "severity", "calls", "dtypes", "mixed_with", "variants",
                       "max_rank", "says", "one_in", "after", "case", "reason"});
    Baseline::Entry entry{.id = text_at(table, "id", false),
                          .reason = text_at(table, "reason", false),
                          .first_line = table.source().begin.line};
    const std::string text = text_at(table, "case", true);
    entry.call = case_in(*table.get("case"), text);
    if (const toml::node* after = table.get("after")) entry.after = cases_in(*after);
    // Such an id was likely copied from another entry, and would mislead whoever reads this one.
    if (!entry.id.empty() && (printable(entry.id) != entry.id ||
                              !entry.id.starts_with(concat(entry.call.schema->name, ": ")))) {
      fail(*table.get("id"),
           concat("'", printable(entry.id), "' is no id of a finding in ", entry.call.schema->name,
                  "; copy it from report.json, or leave it out"));
    }
    entry.kind = choice_at<Kind>(table, "kind", kKindNames);
    entry.severity = choice_at<Severity>(table, "severity", kSeverityNames);
    entry.valid =
        choice_at<bool>(table, "calls", std::array<std::string_view, 2>{"invalid", "valid"});
    entry.extent = extent_in(table, entry.call);
    entry.says = text_at(table, "says", false);
    entry.one_in = number_at(table, "one_in", INT64_MAX);
    if (entry.after && (entry.extent || entry.one_in)) {
      fail(*table.get("after"),
           "a finding with 'after' takes no dtypes, mixed_with, variants, max_rank or one_in");
    }
    for (const auto& [key, node] : table) {
      entry.last_line = std::max<size_t>(entry.last_line, node.source().end.line);
      entry.values[std::string(key.str())] = {offset_of(node.source().begin),
                                              offset_of(node.source().end)};
    }
    return entry;
  }

  std::string operators_in(const toml::table& table) const {
    const toml::array* list = table["operators"].as_array();
    if (list == nullptr) return text_at(table, "operators", true);
    std::string operators;
    for (const toml::node& each : *list) operators += each.value_or<std::string>("?") + " ";
    return operators;
  }

  Leniency read_leniency(const toml::table& table) const {
    check_keys(table, {"operators", "allows", "reason"});
    const std::string operators = operators_in(table);
    const std::string allows = text_at(table, "allows", true);
    const std::string reason = text_at(table, "reason", false);
    try {
      return Leniency::parse(operators, allows, reason, registry_);
    } catch (const InputError& error) {
      fail(table, error.what());
    }
  }

  Restriction read_restriction(const toml::table& table) const {
    check_keys(table, {"operators", "when", "reason"});
    const std::string operators = operators_in(table);
    const std::string when = text_at(table, "when", true);
    try {
      return Restriction::parse(operators, when, registry_);
    } catch (const InputError& error) {
      fail(table, error.what());
    }
  }

  const Registry& registry_;
  const std::string& text_;
  const std::string& name_;
  std::vector<size_t> line_starts_{0};
};

}  // namespace

Baseline parse_baseline(const Registry& registry, const std::string& text,
                        const std::string& name) {
  return BaselineReader(registry, text, name).read();
}

}  // namespace stridewise::suite
