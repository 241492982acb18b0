#include "ci/gate/baseline.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/expect/outs.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kBaselineFormat = 1;

class BaselineReader {
 public:
  BaselineReader(const std::string& name, int64_t max_case_bytes)
      : name_(name), max_case_bytes_(max_case_bytes) {}

  Baseline read(const std::string& text) const {
    const toml::table root = parse(text);
    check_keys(root, {"format", "finding", "restriction"});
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

  Baseline::Entry read_entry(const toml::table& table) const {
    check_keys(table, {"id", "kind", "case", "reason"});
    Baseline::Entry entry{.id = text_at(table, "id", false),
                          .reason = text_at(table, "reason", false),
                          .first_line = table.source().begin.line};
    const std::string text = text_at(table, "case", true);
    try {
      entry.call = ready_to_run(parse_case(text), max_case_bytes_);
    } catch (const InputError& error) {
      fail(*table.get("case"), fmt::format("in the case: {}", error.what()));
    }
    // Such an id could never match, and the finding would be called new with no reason given.
    if (!entry.id.empty() && (printable(entry.id) != entry.id ||
                              !entry.id.starts_with(concat(entry.call.spec->name, ": ")))) {
      fail(*table.get("id"),
           concat("'", printable(entry.id), "' is no id of a finding in ", entry.call.spec->name,
                  "; copy it as the gate prints it, or leave it out"));
    }
    if (const std::string kind = text_at(table, "kind", false); !kind.empty()) {
      const auto* found = std::ranges::find(kKindNames, kind);
      if (found == kKindNames.end()) {
        fail(*table.get("kind"),
             concat("unknown kind '", printable(kind), "'",
                    did_you_mean(kind, {kKindNames.begin(), kKindNames.end()})));
      }
      entry.kind = static_cast<Kind>(found - kKindNames.begin());
    }
    for (const auto& [key, node] : table) {
      entry.last_line = std::max<size_t>(entry.last_line, node.source().end.line);
    }
    return entry;
  }

  Restriction read_restriction(const toml::table& table) const {
    check_keys(table, {"operators", "when", "reason"});
    std::string operators;
    if (const toml::array* list = table["operators"].as_array()) {
      for (const toml::node& each : *list) operators += each.value_or<std::string>("?") + " ";
    } else {
      operators = text_at(table, "operators", true);
    }
    const std::string when = text_at(table, "when", true);
    try {
      return Restriction::parse(operators, when);
    } catch (const InputError& error) {
      fail(table, error.what());
    }
  }

  const std::string& name_;
  int64_t max_case_bytes_;
};

// Ids and cases are the suite's own text, with nothing in them to escape.
std::string entry_text(const Finding& finding) {
  return fmt::format("\n[[finding]]\nid = \"{}\"\nkind = \"{}\"\ncase = \"{}\"\nreason = \"\"\n",
                     finding.id, kind_name(finding.failure().kind), to_text(finding.call()));
}

}  // namespace

Baseline parse_baseline(const std::string& text, const std::string& name, int64_t max_case_bytes) {
  return BaselineReader(name, max_case_bytes).read(text);
}

std::string updated_baseline(const std::string& text, const std::string& name,
                             const std::vector<Finding>& findings) {
  std::vector<Baseline::Entry> entries = parse_baseline(text, name, INT64_MAX).entries;
  const auto is_fixed = [&](const Baseline::Entry& entry) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
      return finding.status == Status::Fixed && finding.call() == entry.call;
    });
  };

  std::string result;
  std::istringstream lines(text);
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const auto owner = std::ranges::find_if(entries, [&](const Baseline::Entry& entry) {
      return number >= entry.first_line && number <= entry.last_line;
    });
    if (owner == entries.end() || !is_fixed(*owner)) {
      result += line + "\n";
    } else if (number == owner->first_line && result.ends_with("\n\n")) {
      result.pop_back();
    }
  }
  if (result.empty()) {
    result = fmt::format(
        "# Findings that are known and accepted. Give each a reason; updates keep it.\n"
        "format = {}\n",
        kBaselineFormat);
  }
  for (const Finding& finding : findings) {
    if (finding.status != Status::New ||
        std::ranges::count(entries, finding.id, &Baseline::Entry::id) > 0) {
      continue;
    }
    result += entry_text(finding);
  }
  try {
    parse_baseline(result, name, INT64_MAX);
  } catch (const InputError&) {
    throw InputError(name + ": to be updated, each finding must be a [[finding]] table of its own");
  }
  return result;
}

}  // namespace stridewise::suite
