// All text that is not the suite's own goes into code, where Markdown reads no markup and no link.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "ci/command/report/formats.h"
#include "ci/command/report/legible.h"
#include "ci/command/report/wording.h"

namespace stridewise::suite {
namespace {

// With these the whole stays under 1 MiB, even if every byte is a backtick or is written as \xNN.
constexpr size_t kMostDetailed = 30;
constexpr size_t kMostListed = 40;
constexpr size_t kMostBlockBytes = 4000;
constexpr size_t kMostSpanBytes = 300;

// A run of backticks that is longer than any in `text`.
std::string fence_for(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');  // NOLINT(modernize-return-braced-init-list): not two letters
}

std::string code_span(std::string_view bytes) {
  const std::string text = legible(clipped(bytes, kMostSpanBytes));
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || text.empty() ? " " : "", text);
}

std::string code_block(std::string_view bytes) {
  const std::string text = legible(clipped(bytes, kMostBlockBytes), true);
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence_for(text, 3), text);
}

std::string markdown_list(std::string_view title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = fmt::format("### {}\n\n", title);
  for (const std::string& item : items | std::views::take(kMostListed)) text += "- " + item + '\n';
  if (items.size() > kMostListed) {
    text += fmt::format("- and {} more, which report.html lists\n", items.size() - kMostListed);
  }
  return text + '\n';
}

std::vector<std::string> code_spans(const std::vector<std::string>& texts) {
  std::vector<std::string> spans;
  std::ranges::transform(texts, std::back_inserter(spans), code_span);
  return spans;
}

std::string markdown_title(const Finding& finding) {
  if (finding.status == Status::Fixed) return code_span(finding.title);
  return fmt::format("**{}** {}", severity_name(finding.severity()), code_span(finding.title));
}

std::vector<std::string> markdown_titles(std::span<const Finding* const> findings) {
  std::vector<std::string> items;
  for (const Finding* finding : findings) {
    items.push_back(markdown_title(*finding) +
                    (finding->reason.empty() ? "" : ", noted as " + code_span(finding->reason)));
  }
  return items;
}

std::string markdown_severities(const GateResult& result) {
  std::string rows;
  for (const auto& [status, name] : {std::pair{Status::New, "New"}, {Status::Known, "Known"}}) {
    const Findings findings = findings_that_are(status, result);
    if (findings.empty()) continue;
    rows += fmt::format("| {} | {} |\n", name, fmt::join(count_by_severity(findings), " | "));
  }
  if (rows.empty()) return "";
  return fmt::format("| Findings | {} |\n|---|--:|--:|--:|--:|\n{}\n",
                     fmt::join(kSeverityNames, " | "), rows);
}

std::string markdown_summary(const GateResult& result) {
  const Summary summary(result);
  std::vector<std::string> worst;
  std::ranges::transform(summary.worst, std::back_inserter(worst), [](const Fault& fault) {
    return markdown_title(fault.worst()) + others_suffix(fault);
  });
  if (summary.other_findings > 0) worst.push_back(concat("and ", summary.other_findings, " more"));
  std::vector<std::string> shared;
  std::ranges::transform(summary.shared, std::back_inserter(shared), [](const Fault& fault) {
    return concat(spread_text(fault), ": ", code_span(fault.worst().cause));
  });
  if (summary.other_shared > 0) shared.push_back(concat("and ", summary.other_shared, " more"));
  return markdown_severities(result) + (worst.size() > 1 ? markdown_list("The worst", worst) : "") +
         markdown_list("One cause in several operators", shared);
}

std::string markdown_counts(const GateResult& result) {
  if (result.total().judged() == 0) return "";
  std::string text =
      "<details><summary>Cases by operator</summary>\n\n"
      "| Operator | Accepted | Refused | Failed | Not judged |\n|---|--:|--:|--:|--:|\n";
  for (const OperatorResult& op : result.operators) {
    const Counts counts = op.total();
    text +=
        fmt::format("| `{}` | {} | {} | {} | {} |\n", op.spec->schema.name,
                    with_commas(counts.accepted), with_commas(counts.refused),
                    with_commas(counts.failed), with_commas(counts.skipped + counts.unsupported));
  }
  return text + "\n</details>\n";
}

}  // namespace

std::string markdown_report(const GateResult& result, const ReplayCommand& replay_command) {
  const GateVerdict verdict = result.verdict();
  const std::string_view sign = verdict == GateVerdict::Pass   ? "✅"
                                : verdict == GateVerdict::Fail ? "❌"
                                                               : "⚠️";
  std::string text = fmt::format("## {} Stridewise: {}\n\n{}\n\nTarget {}, seed {}, {:.1f} s.\n\n",
                                 sign, verdict_title(verdict), verdict_reason(result),
                                 code_span(result.target), result.seed, result.seconds);
  text += code_span(instrumentation_text(result)) + "\n\n";
  if (const std::string vacuity = vacuity_text(result); !vacuity.empty())
    text += code_span(vacuity) + "\n\n";
  if (result.model) text += code_span(model_text(result)) + "\n\n";
  text += markdown_summary(result);
  text += markdown_list("Gaps", code_spans(result.gaps));
  text += markdown_list("Notes", code_spans(result.notices));

  const Findings fresh = findings_that_are(Status::New, result);
  const size_t detailed = std::min(fresh.size(), kMostDetailed);
  for (const Finding* finding : std::span(fresh).first(detailed)) {
    text += fmt::format("### New, {}: {}\n\n", severity_name(finding->severity()),
                        code_span(finding->title));
    text += code_block(finding_details(*finding, replay_command, result.fail_on));
  }
  text += markdown_list("More new findings", markdown_titles(std::span(fresh).subspan(detailed)));
  text += markdown_list("Fixed", markdown_titles(findings_that_are(Status::Fixed, result)));
  text += markdown_list("Known", markdown_titles(findings_that_are(Status::Known, result)));
  text += markdown_list("Not judged", code_spans(not_judged_texts(result)));
  return text + markdown_counts(result) + std::string(kMarkdownEnd);
}

}  // namespace stridewise::suite
