#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/command/gate/wording.h"
#include "ci/command/report/legible.h"
#include "ci/command/report/wording.h"

namespace stridewise::suite {
namespace {

// Others' words in the last screen are cut here. They stand in full above it.
constexpr size_t kMostClosingBytes = 120;

// So many lines of gaps are still in view above the last screen's own.
constexpr size_t kMostGapsInView = 3;

std::string counts_row(std::string_view name, const std::array<Counts, kStageNames.size()>& stages,
                       const GateResult& result, size_t name_width) {
  std::string row = fmt::format("{:<{}}", name, name_width);
  Counts total;
  for (const Stage stage : result.stages) {
    const Counts& counts = stages[static_cast<size_t>(stage)];
    row += fmt::format(" {:>15}", fmt::format("{}/{}", counts.accepted, counts.refused));
    total += counts;
  }
  return row + fmt::format(" {:>8} {:>8}\n", total.failed, total.skipped + total.unsupported);
}

std::string counts_table(const GateResult& result) {
  constexpr std::string_view kCorner = "accepted/refused";
  size_t width = kCorner.size();
  std::vector<const OperatorResult*> shown;
  std::array<Counts, kStageNames.size()> totals;
  for (const OperatorResult& each : result.operators) {
    for (size_t stage = 0; stage < totals.size(); ++stage) totals[stage] += each.stages[stage];
    if (each.total().judged() + each.total().unsupported == 0) continue;
    shown.push_back(&each);
    width = std::max(width, each.spec->schema.name.size());
  }
  if (shown.empty()) return "";
  std::string table = fmt::format("{:<{}}", kCorner, width);
  for (const Stage stage : result.stages) table += fmt::format(" {:>15}", stage_name(stage));
  table += fmt::format(" {:>8} {:>8}\n", "failed", "skipped");
  for (const auto* each : shown)
    table += counts_row(each->spec->schema.name, each->stages, result, width);
  if (result.operators.size() > 1) table += counts_row("all", totals, result, width);
  return table + '\n';
}

struct Share {
  size_t reached = 0;
  size_t all = 0;

  void add(const std::vector<Reach>& list) {
    all += list.size();
    reached += list.size() - std::ranges::count(list, 0, &Reach::cases);
  }
};

std::string reach_lines(const GateResult& result) {
  Share rules;
  Share classes;
  Share paths;
  size_t operators = 0;
  size_t enumerated = 0;
  for (const OperatorResult& each : result.operators) {
    if (each.total().judged() == 0) continue;
    rules.add(each.rules);
    classes.add(each.classes);
    ++operators;
    enumerated += each.enumerated ? 1 : 0;
  }
  std::vector<std::string_view> variants;
  for (const VariantResult& variant : result.variants) {
    paths.add(variant.paths);
    if (!variant.name.empty()) variants.push_back(variant.name);
  }
  std::string text;
  if (!variants.empty()) text += fmt::format("variants: {}\n", fmt::join(variants, ", "));
  if (contains(result.stages, Stage::Survey) && operators > 0) {
    text += fmt::format("reached: {}/{} rules, {}/{} classes of input", rules.reached, rules.all,
                        classes.reached, classes.all);
    // Paths may belong to operators that were left out.
    text += paths.all == 0 || !result.has_every_operator
                ? "\n"
                : fmt::format(", {}/{} paths\n", paths.reached, paths.all);
  }
  if (contains(result.stages, Stage::Enumeration) && operators > 0) {
    text += fmt::format("enumerated to the end: {}/{} operators\n", enumerated, operators);
  }
  for (const std::string& each : not_judged_texts(result)) {
    text += fmt::format("not judged: {}\n", legible(each));
  }
  return text;
}

// No later line of somebody's words can pass for one of the report's own.
std::string indented(std::string_view words) {
  std::string text;
  for (const char letter : legible(words, true)) {
    text += letter == '\n' ? "\n     " : std::string(1, letter);
  }
  return text;
}

std::string closing_text(std::string_view words) {
  // A cut may split a character.
  return legible(clipped(legible(words), kMostClosingBytes));
}

std::string run_lines(const GateResult& result) {
  std::string text;
  if (result.gaps.size() > kMostGapsInView) {
    text += fmt::format("{} gaps in all; the first: {}\n", result.gaps.size(),
                        closing_text(result.gaps.front()));
  }
  if (result.merged) text += fmt::format("merged: {}\n", count_of(result.merged->size(), "shard"));
  if (result.merged && result.merged->empty()) return text;
  return text + fmt::format("target {}, seed {}: {} judged in {:.1f} s\n{}\n",
                            printable(result.target), result.seed,
                            count_of(result.total().judged(), "case"), result.seconds,
                            closing_text(instrumentation_text(result)));
}

std::string summary_lines(const GateResult& result) {
  std::string text = result.model ? legible(model_text(result)) + '\n' : "";
  if (const Findings known = findings_that_are(Status::Known, result); !known.empty()) {
    text += fmt::format("known findings: {}\n", severity_counts(known));
  }
  const Summary summary(result);
  if (summary.worst.empty()) return text;
  text +=
      fmt::format("new findings: {}\n", severity_counts(findings_that_are(Status::New, result)));
  for (const Fault& fault : summary.worst) {
    text += fmt::format("  {:<9}{}{}\n", severity_name(fault.worst().severity()),
                        closing_text(fault.worst().title), others_suffix(fault));
  }
  if (summary.other_findings > 0) text += concat("  and ", summary.other_findings, " more above\n");
  for (const Fault& fault : summary.shared) {
    text +=
        fmt::format("one cause of {}: {}\n", spread_text(fault), closing_text(fault.worst().cause));
  }
  if (summary.other_shared > 0) {
    text += concat("  and ", count_of(summary.other_shared, "more shared cause"), "\n");
  }
  const std::string lesser = lesser_findings_sentence(result);
  return lesser.empty() ? text : text + lesser + '\n';
}

std::string verdict_line(const GateResult& result) {
  std::vector<std::string> parts;
  for (size_t status = 0; status < kStatusNames.size(); ++status) {
    const auto count = std::ranges::count(result.findings, Status(status), &Finding::status);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, kStatusNames[status]));
  }
  return fmt::format("verdict: {}{}{}\n", verdict_name(result.verdict()),
                     parts.empty() ? "" : fmt::format(" (findings: {})", fmt::join(parts, ", ")),
                     result.shard.is_whole() ? ""
                                             : concat(", of ", result.shard.name(),
                                                      " alone; `merge` gives that of the run"));
}

}  // namespace

std::string finding_text(const Finding& finding, const ReplayCommand& replay_command,
                         Severity fail_on) {
  std::string text = fmt::format("{}: {}\n", kStatusNames[static_cast<size_t>(finding.status)],
                                 legible(finding.title));
  if (finding.status != Status::New) return text;
  return text + finding_details(finding, replay_command, fail_on) + "\n\n";
}

std::string console_report(const GateResult& result, const ReplayCommand& replay_command) {
  std::string text;
  for (const Finding& finding : result.findings) {
    text += finding_text(finding, replay_command, result.fail_on);
  }
  if (!text.empty() && !text.ends_with("\n\n")) text += '\n';
  text += counts_table(result) + reach_lines(result);
  if (const std::string vacuity = vacuity_text(result); !vacuity.empty()) text += vacuity + '\n';
  for (const std::string& each : result.notices) text += concat("note: ", legible(each), "\n");
  for (const std::string& each : result.gaps) text += concat("gap: ", indented(each), "\n");
  return text + run_lines(result) + summary_lines(result) + verdict_line(result);
}

}  // namespace stridewise::suite
