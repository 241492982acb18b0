// All text that is not the suite's own goes into code, where Markdown reads no markup and no link.
#include <fmt/format.h>

#include <ranges>

#include "ci/report/formats.h"
#include "ci/report/legible.h"
#include "ci/report/wording.h"

namespace stridewise::suite {
namespace {

// With these the whole stays under 1 MiB, even if every byte is a backtick or is written as \xNN.
constexpr size_t kMostDetailed = 30;
constexpr size_t kMostListed = 60;
constexpr size_t kMostBlockBytes = 4000;
constexpr size_t kMostSpanBytes = 300;

std::string clipped(std::string_view text, size_t most_bytes) {
  return std::string(text.substr(0, most_bytes)) + (text.size() > most_bytes ? " [...]" : "");
}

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

std::vector<std::string> markdown_titles(std::span<const Finding* const> findings) {
  std::vector<std::string> items;
  for (const Finding* finding : findings) {
    items.push_back(code_span(finding->id) +
                    (finding->reason.empty() ? "" : ", noted as " + code_span(finding->reason)));
  }
  return items;
}

std::string markdown_counts(const GateResult& result) {
  if (result.total().judged() == 0) return "";
  std::string text =
      "<details><summary>Cases by operator</summary>\n\n"
      "| Operator | Accepted | Refused | Failed | Not judged |\n|---|--:|--:|--:|--:|\n";
  for (const OperatorResult& op : result.operators) {
    const Counts counts = op.total();
    text +=
        fmt::format("| `{}` | {} | {} | {} | {} |\n", op.spec->name, with_commas(counts.accepted),
                    with_commas(counts.refused), with_commas(counts.failed),
                    with_commas(counts.skipped + counts.unsupported));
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
  std::vector<std::string> gaps;
  std::ranges::transform(result.gaps, std::back_inserter(gaps), code_span);
  text += markdown_list("Gaps", gaps);

  const std::vector<const Finding*> fresh = findings_that_are(Status::New, result);
  const size_t detailed = std::min(fresh.size(), kMostDetailed);
  for (const Finding* finding : std::span(fresh).first(detailed)) {
    text += fmt::format("### New: {}\n\n", code_span(finding->id));
    text += code_block(finding_details(*finding, replay_command));
  }
  text += markdown_list("More new findings", markdown_titles(std::span(fresh).subspan(detailed)));
  text += markdown_list("Fixed", markdown_titles(findings_that_are(Status::Fixed, result)));
  text += markdown_list("Known", markdown_titles(findings_that_are(Status::Known, result)));
  return text + markdown_counts(result);
}

}  // namespace stridewise::suite
