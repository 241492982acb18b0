#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ci/report/formats.h"
#include "ci/report/legible.h"
#include "ci/report/wording.h"
#include "oracles/case/print.h"
#include "oracles/draw/choices.h"

namespace stridewise::suite {
namespace {

using Sarif = nlohmann::ordered_json;

constexpr std::string_view kGapRule = "inconclusive";

// In SARIF's plain text "{0}" is a placeholder, and "[text](uri)" a link.
Sarif sarif_message(std::string_view plain) {
  std::string text;
  for (const char letter : legible(plain, true)) {
    if (letter == '{' || letter == '}') text += letter;
    if (letter == '(' && text.ends_with(']')) text += ' ';
    text += letter;
  }
  return {{"text", text}};
}

// Bytes other than letters, digits and `kept` are written as `escape` writes them.
template <class Escape>
std::string with_plain_bytes(std::string_view bytes, std::string_view kept, Escape escape) {
  std::string text;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    text += std::isalnum(code) != 0 || contains(kept, byte) ? std::string(1, byte) : escape(code);
  }
  return text;
}

Sarif sarif_locations(const SourcePlace& place) {
  const std::string uri = with_plain_bytes(
      place.path, "/-._~", [](unsigned char code) { return fmt::format("%{:02X}", code); });
  return Sarif::array(
      {{{"physicalLocation",
         {{"artifactLocation", {{"uri", uri.starts_with('/') ? "file://" + uri : uri}}},
          {"region", {{"startLine", place.line}}}}}}});
}

// Code scanning shows no result that lacks a location, so the target's name is the last resort.
SourcePlace place_of_target(const GateResult& result) {
  const std::string name = result.target.substr(result.target.rfind('/') + 1);
  return {name.empty() ? "target" : name};
}

SourcePlace place_of_finding(const Finding& finding, const GateResult& result) {
  if (!finding.source_file.empty()) return source_place(finding.source_file);
  const bool is_stored =
      !finding.origin.empty() && !contains(std::string_view("/<"), finding.origin[0]);
  return is_stored ? source_place(finding.origin) : place_of_target(result);
}

// A finding is a rule of its own: its id is the same on every seed, and its kind need not be.
std::string sarif_rule_id(const Finding& finding) {
  return with_plain_bytes(finding.id, "_.-", [](unsigned char code) {
    return std::string(code == ':' ? "" : code == ' ' ? "-" : fmt::format("-{:02x}", code));
  });
}

Sarif sarif_rule(std::string_view id, std::string_view title, std::string_view meaning,
                 std::string_view help) {
  return {{"id", id},
          {"shortDescription", sarif_message(title)},
          {"fullDescription", sarif_message(meaning)},
          {"help", sarif_message(help)},
          {"defaultConfiguration", {{"level", "error"}}},
          {"properties", {{"tags", {"correctness"}}, {"precision", "very-high"}}}};
}

Sarif sarif_result(std::string_view rule, std::string_view message, const SourcePlace& place) {
  return {{"ruleId", rule},
          {"level", "error"},
          {"message", sarif_message(message)},
          {"locations", sarif_locations(place)},
          {"partialFingerprints",
           {{"primaryLocationLineHash", fmt::format("{:016x}:1", hash_text(rule))}}}};
}

Sarif sarif_finding(const Finding& finding, const GateResult& result,
                    const ReplayCommand& replay_command) {
  Sarif entry = sarif_result(sarif_rule_id(finding),
                             finding.id + ".\n\n" + finding_details(finding, replay_command),
                             place_of_finding(finding, result));
  entry["properties"] = {{"kind", kind_name(finding.failure().kind)},
                         {"case", to_text(finding.call())}};
  entry["suppressions"] = Sarif::array();
  if (finding.status == Status::Known) {
    entry["level"] = "note";
    entry["suppressions"].push_back(
        {{"kind", "external"},
         {"justification", finding.reason.empty() ? "In the baseline." : legible(finding.reason)}});
  }
  return entry;
}

}  // namespace

std::string sarif_report(const GateResult& result, const ReplayCommand& replay_command) {
  Sarif rules = Sarif::array();
  Sarif results = Sarif::array();
  Sarif notifications = Sarif::array();
  for (const Finding& finding : result.findings) {
    if (finding.status == Status::Fixed) continue;  // its absence closes the alert
    rules.push_back(
        sarif_rule(sarif_rule_id(finding), finding.id, kind_meaning(finding.failure().kind),
                   "The result's replay command runs its case again. report.html, beside "
                   "this file, has a GoogleTest for it."));
    results.push_back(sarif_finding(finding, result, replay_command));
  }
  for (const std::string& gap : result.gaps) {
    notifications.push_back({{"level", "error"}, {"message", sarif_message(gap)}});
  }
  // Many readers look only at the results, and take none for a pass.
  if (!result.gaps.empty()) {
    rules.push_back(sarif_rule(kGapRule, "The run is inconclusive",
                               "The run was cut short, or did not reach all that it has to.",
                               "Close the gaps that the result lists, and run it again."));
    results.push_back(sarif_result(
        kGapRule, fmt::format("The run is inconclusive.\n\n{}", fmt::join(result.gaps, "\n")),
        place_of_target(result)));
    results.back()["suppressions"] = Sarif::array();
  }
  const Sarif driver{
      {"name", "Stridewise"}, {"semanticVersion", STRIDEWISE_VERSION}, {"rules", rules}};
  const Sarif invocation{{"executionSuccessful", result.gaps.empty()},
                         {"exitCode", static_cast<int>(result.verdict())},
                         {"toolExecutionNotifications", notifications}};
  const Sarif run{{"tool", {{"driver", driver}}},
                  {"invocations", Sarif::array({invocation})},
                  {"results", results},
                  {"properties",
                   {{"verdict", verdict_name(result.verdict())},
                    {"target", legible(result.target)},
                    {"seed", result.seed},
                    {"cases", result.total().judged()}}}};
  const Sarif log{{"version", "2.1.0"},
                  {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                  {"runs", Sarif::array({run})}};
  return log.dump(1) + '\n';
}

}  // namespace stridewise::suite
