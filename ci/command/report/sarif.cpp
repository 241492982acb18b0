#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "ci/command/report/formats.h"
#include "ci/command/report/legible.h"
#include "ci/command/report/wording.h"
#include "oracles/case/choices.h"
#include "oracles/case/print.h"

namespace stridewise::suite {
namespace {

using Sarif = nlohmann::ordered_json;

constexpr size_t kMostRuleIdBytes = 255;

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
  std::string id = with_plain_bytes(finding.id, "_.-", [](unsigned char code) {
    return std::string(code == ':' ? "" : code == ' ' ? "-" : fmt::format("-{:02x}", code));
  });
  if (id.size() <= kMostRuleIdBytes) return id;
  return fmt::format("{}-{:016x}", id.substr(0, kMostRuleIdBytes - 17), hash_text(id));
}

// What a rule and its one result say.
struct Alert {
  std::string id;
  std::string title;
  std::string_view meaning;
  std::string_view help;
  std::string message;
  SourcePlace place;
  bool is_error = true;
  std::vector<std::string_view> tags;
};

Sarif sarif_rule(const Alert& alert) {
  return {{"id", alert.id},
          {"shortDescription", sarif_message(alert.title)},
          {"fullDescription", sarif_message(alert.meaning)},
          {"help", sarif_message(alert.help)},
          {"defaultConfiguration", {{"level", alert.is_error ? "error" : "note"}}},
          {"properties",
           {{"tags", alert.tags},
            {"precision", "very-high"},
            {"problem.severity", alert.is_error ? "error" : "recommendation"}}}};
}

// GitHub's upload action adds primaryLocationLineHash from the source, and warns of any other.
Sarif sarif_result(const Alert& alert) {
  return {{"ruleId", alert.id},
          {"level", alert.is_error ? "error" : "note"},
          {"message", sarif_message(alert.message)},
          {"locations", sarif_locations(alert.place)},
          {"partialFingerprints", {{"findingId/v1", fmt::format("{:016x}", hash_text(alert.id))}}}};
}

Alert finding_alert(const Finding& finding, const GateResult& result,
                    const ReplayCommand& replay_command) {
  const std::string_view severity = severity_name(finding.severity());
  return {.id = sarif_rule_id(finding),
          .title = finding.title,
          .meaning = kind_meaning(finding.failure().kind),
          .help =
              "The result's replay command runs its case again. report.html, beside this file, "
              "has a GoogleTest for it.",
          .message = fmt::format("{} ({}).\n\n{}", finding.title, severity,
                                 finding_details(finding, replay_command, result.fail_on)),
          .place = place_of_finding(finding, result),
          .is_error = result.is_failed_by(finding),
          .tags = {"correctness", severity}};
}

Alert gap_alert(const GateResult& result) {
  return {.id = "inconclusive",
          .title = "The run is inconclusive",
          .meaning = "The run was cut short, or did not reach all that it has to.",
          .help = "Close the gaps that the result lists, and run it again.",
          .message = fmt::format("The run is inconclusive.\n\n{}", fmt::join(result.gaps, "\n")),
          .place = place_of_target(result),
          .tags = {"correctness"}};
}

// GitHub rejects the whole of a run that is marked unsuccessful, with its results, and in SARIF a
// notification at the level of an error marks it so too.
Sarif sarif_invocation(const GateResult& result) {
  Sarif notifications = Sarif::array();
  const auto notify = [&](std::string_view level, std::string_view text) {
    notifications.push_back({{"level", level}, {"message", sarif_message(text)}});
  };
  for (const std::string& gap : result.gaps) notify("warning", gap);
  for (const std::string& notice : result.notices) notify("note", notice);
  for (const std::string& each : not_judged_texts(result)) notify("note", "not judged: " + each);
  return {{"executionSuccessful", true},
          {"exitCode", static_cast<int>(result.verdict())},
          {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string sarif_report(const GateResult& result, const ReplayCommand& replay_command) {
  constexpr std::array<int, kSeverityNames.size()> kRanks{100, 75, 50, 25};
  Sarif rules = Sarif::array();
  Sarif results = Sarif::array();
  const auto add = [&](const Alert& alert) -> Sarif& {
    rules.push_back(sarif_rule(alert));
    return results.emplace_back(sarif_result(alert));
  };
  // GitHub opens an alert for every result, even a suppressed one, and closes it once it is absent.
  for (const Finding* finding : findings_that_are(Status::New, result)) {
    Sarif& entry = add(finding_alert(*finding, result, replay_command));
    entry["rank"] = kRanks[static_cast<size_t>(finding->severity())];
    entry["properties"] = {{"severity", severity_name(finding->severity())},
                           {"kind", kind_name(finding->failure().kind)},
                           {"case", to_text(finding->call())}};
    for (const Case& call : finding->sequence().calls)
      entry["properties"]["sequence"].push_back(to_text(call));
    for (const StoredCase& each : finding->stored)
      entry["properties"]["stored"].push_back(legible(each.text));
  }
  // Many readers look only at the results, and take none for a pass.
  if (!result.gaps.empty()) add(gap_alert(result));
  const Sarif driver{
      {"name", "Stridewise"}, {"semanticVersion", STRIDEWISE_VERSION}, {"rules", rules}};
  const Sarif run{{"tool", {{"driver", driver}}},
                  {"invocations", Sarif::array({sarif_invocation(result)})},
                  {"results", results},
                  {"properties",
                   {{"verdict", verdict_name(result.verdict())},
                    {"target", legible(result.target)},
                    {"instrumentation", legible(instrumentation_text(result))},
                    {"knownFindings", findings_that_are(Status::Known, result).size()},
                    {"seed", result.seed},
                    {"cases", result.total().judged()}}}};
  const Sarif log{{"version", "2.1.0"},
                  {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                  {"runs", Sarif::array({run})}};
  return log.dump(1) + '\n';
}

}  // namespace stridewise::suite
