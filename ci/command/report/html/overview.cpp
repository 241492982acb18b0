#include "ci/command/report/html/overview.h"

#include <fmt/ranges.h>

#include "ci/command/gate/wording.h"
#include "ci/command/report/html/cards.h"
#include "ci/command/report/html/markup.h"
#include "ci/command/report/wording.h"

namespace stridewise::suite {
namespace {

// The rest of a longer list of gaps or notes is folded.
constexpr size_t kMostUnfoldedLines = 5;

std::string tiles_html(const GateResult& result) {
  const auto fresh = count_by_severity(findings_that_are(Status::New, result));
  const auto known = count_by_severity(findings_that_are(Status::Known, result));
  if (std::ranges::max(fresh) + std::ranges::max(known) == 0) return "";
  std::string html;
  for (size_t each = 0; each < fresh.size(); ++each) {
    html += fmt::format(
        R"(<a class="tile {0}" href="#findings" data-severity="{1}"><b>{2}</b> new <span>{1}</span><small>{3}</small></a>)",
        fresh[each] == 0 ? "none" : kSeverityNames[each], kSeverityNames[each],
        with_commas(fresh[each]), known[each] == 0 ? "" : with_commas(known[each]) + " known");
  }
  return R"(<nav class="tiles" aria-label="Findings by severity">)" + html + "</nav>\n";
}

std::string ranking_html(std::string_view title, std::string_view rows, size_t more) {
  if (rows.empty()) return "";
  return fmt::format(
      R"(<div><h2>{}</h2><ol class="ranking">{}</ol>{}</div>)", title, rows,
      more == 0 ? "" : fmt::format(R"(<p class="aside">And {} more below.</p>)", more));
}

std::string rankings_html(const GateResult& result) {
  if (findings_that_are(Status::New, result).size() < 2) return "";
  constexpr std::string_view kRow =
      R"(<li>{}<span><a href="#{}">{}</a><small>{}</small></span></li>)";
  const Summary summary(result);
  std::string worst;
  for (const Fault& fault : summary.worst) {
    worst +=
        fmt::format(kRow, severity_html(fault.worst().severity()), card_id(fault.worst(), result),
                    html_text(fault.worst().title), others_suffix(fault));
  }
  std::string shared;
  for (const Fault& fault : summary.shared) {
    shared +=
        fmt::format(kRow, severity_html(fault.worst().severity()), group_id(fault.worst(), result),
                    code_html(fault.worst().cause), spread_text(fault));
  }
  return fmt::format(R"(<div class="rankings">{}{}</div>)",
                     ranking_html("The worst", worst, summary.other_findings),
                     ranking_html("One cause in several operators", shared, summary.other_shared));
}

std::string lines_html(std::string_view role, std::string_view heading,
                       std::span<const std::string> lines) {
  if (lines.empty()) return "";
  const auto list = [&](std::span<const std::string> some) {
    std::string html;
    for (const std::string& line : some) html += fmt::format("<li>{}</li>\n", html_text(line));
    return some.empty() ? "" : fmt::format(R"(<ul class="{}">{}</ul>)", role, html);
  };
  const size_t shown = std::min(lines.size(), kMostUnfoldedLines);
  return fmt::format(R"(<section id="{}">{}{}{}</section>)", role, heading,
                     list(lines.first(shown)),
                     fold_html(concat(lines.size() - shown, " more"), list(lines.subspan(shown))));
}

}  // namespace

std::string verdict_html(const GateResult& result) {
  std::vector<std::string_view> stages;
  std::ranges::transform(result.stages, std::back_inserter(stages), stage_name);
  std::vector<std::string_view> variants;
  std::ranges::transform(result.variants, std::back_inserter(variants), &VariantResult::name);
  return fmt::format(
      R"(<header class="verdict {}"><p class="product">Stridewise</p><h1>{}</h1><p class="reason">{}</p>)"
      "<dl>{}{}{}{}{}{}{}</dl></header>\n",
      verdict_name(result.verdict()), verdict_title(result.verdict()), verdict_reason(result),
      fact_html("Target", html_text(result.target)), fact_html("Seed", std::to_string(result.seed)),
      fact_html("Instrumentation", html_text(instrumentation_text(result))),
      fact_html("Model", html_text(model_text(result))) + fact_html("Bounds", vacuity_text(result)),
      fact_html("Time", fmt::format("{:.1f} s", result.seconds)),
      fact_html("Stages", fmt::format("{}", fmt::join(stages, ", "))),
      fact_html("Variants", html_text(fmt::format("{}", fmt::join(variants, ", ")))));
}

std::string overview_html(const GateResult& result) {
  return tiles_html(result) + rankings_html(result) +
         lines_html("gaps",
                    R"(<h2>Gaps</h2><p class="aside">While there is one, the run cannot pass.</p>)",
                    result.gaps) +
         lines_html("notes", "<h2>Notes</h2>", result.notices);
}

}  // namespace stridewise::suite
