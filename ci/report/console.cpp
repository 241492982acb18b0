#include <fmt/format.h>

#include "ci/gate/wording.h"
#include "ci/report/report.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

std::string field(std::string_view label, std::string_view value) {
  if (value.empty()) return "";
  std::string text = fmt::format("  {:<9}", label);
  for (const char letter : value) text += letter == '\n' ? "\n           " : std::string(1, letter);
  return text + '\n';
}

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
    width = std::max(width, each.spec->name.size());
  }
  if (shown.empty()) return "";
  std::string table = fmt::format("{:<{}}", kCorner, width);
  for (const Stage stage : result.stages) table += fmt::format(" {:>15}", stage_name(stage));
  table += fmt::format(" {:>8} {:>8}\n", "failed", "skipped");
  for (const auto* each : shown) table += counts_row(each->spec->name, each->stages, result, width);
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
  for (const Reach& each : result.not_sent) {
    text +=
        fmt::format("not judged: {}, since {}\n", count_of(each.cases, "stored case"), each.name);
  }
  if (const int64_t unsupported = result.total().unsupported; unsupported > 0) {
    text += fmt::format("not judged: {} that the target called unsupported\n",
                        count_of(unsupported, "case"));
  }
  return text;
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

std::string finding_text(const Finding& finding, const ReplayCommand& replay_command) {
  const Failure& failure = finding.failure();
  std::string text =
      fmt::format("{}: {}\n", kStatusNames[static_cast<size_t>(finding.status)], finding.id);
  if (finding.status != Status::New) return text;
  text += field("case", to_text(finding.call()));
  text += field("what", fmt::format("{}: {}", kind_name(failure.kind), failure.message));
  text += field("flaky", finding.flaky ? "it did not recur in a fresh process" : "");
  text += field("variant", finding.variant);
  text += field("met at", printable(finding.origin));
  text += field("stack", fmt::format("{}", fmt::join(finding.stack, "\n")));
  // A sanitizer's report says little more than the message and the stack; report.json has it.
  if (failure.kind == Kind::Crash || failure.kind == Kind::Timeout)
    text += field("output", failure.log);
  for (const FailingCase& symptom : std::span(finding.symptoms).subspan(1)) {
    text += field("also",
                  fmt::format("{}: {}", kind_name(symptom.failure.kind), to_text(symptom.call)));
  }
  return text + field("replay", replay_command(finding)) + '\n';
}

std::string console_report(const GateResult& result, const ReplayCommand& replay_command) {
  std::string text;
  for (const Finding& finding : result.findings) text += finding_text(finding, replay_command);
  if (!text.empty() && !text.ends_with("\n\n")) text += '\n';
  text += counts_table(result) + reach_lines(result);
  for (const std::string& gap : result.gaps) text += fmt::format("gap: {}\n", gap);
  if (result.merged) text += fmt::format("merged: {}\n", count_of(result.merged->size(), "shard"));
  if (result.merged && result.merged->empty()) return text + verdict_line(result);
  text += fmt::format("target {}, seed {}: {} judged in {:.1f} s\n", printable(result.target),
                      result.seed, count_of(result.total().judged(), "case"), result.seconds);
  return text + verdict_line(result);
}

}  // namespace stridewise::suite
