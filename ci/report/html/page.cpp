#include <fmt/format.h>

#include "ci/gate/wording.h"
#include "ci/report/formats.h"
#include "ci/report/googletest.h"
#include "ci/report/html/markup.h"
#include "ci/report/html/picture.h"
#include "ci/report/html/reach_map.h"
#include "ci/report/wording.h"
#include "oracles/case/print.h"
#include "page_assets.h"

namespace stridewise::suite {
namespace {

constexpr size_t kLeastFindingsForIndex = 3;

// A term and its description, or nothing if there is none.
std::string fact_html(std::string_view term, std::string_view html) {
  return html.empty() ? "" : fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", term, html);
}

std::string code_html(std::string_view text) {
  return text.empty() ? "" : fmt::format("<code>{}</code>", html_text(text));
}

std::string block_html(std::string_view role, std::string_view text) {
  if (text.empty()) return "";
  return fmt::format(R"(<div class="block {}"><pre>{}</pre></div>)", role, html_text(text));
}

std::string fold_html(std::string_view summary, std::string_view html) {
  return html.empty() ? ""
                      : fmt::format("<details><summary>{}</summary>{}</details>\n", summary, html);
}

std::string verdict_html(const GateResult& result) {
  std::vector<std::string_view> stages;
  std::ranges::transform(result.stages, std::back_inserter(stages), stage_name);
  std::vector<std::string_view> variants;
  std::ranges::transform(result.variants, std::back_inserter(variants), &VariantResult::name);
  return fmt::format(
      R"(<header class="verdict {}"><p class="product">Stridewise</p><h1>{}</h1><p class="reason">{}</p>)"
      "<dl>{}{}{}{}{}</dl></header>\n",
      verdict_name(result.verdict()), verdict_title(result.verdict()), verdict_reason(result),
      fact_html("Target", html_text(result.target)), fact_html("Seed", std::to_string(result.seed)),
      fact_html("Time", fmt::format("{:.1f} s", result.seconds)),
      fact_html("Stages", fmt::format("{}", fmt::join(stages, ", "))),
      fact_html("Variants", html_text(fmt::format("{}", fmt::join(variants, ", ")))));
}

std::string gaps_html(const GateResult& result) {
  if (result.gaps.empty()) return "";
  std::string html =
      R"(<section id="gaps"><h2>Gaps</h2><p class="aside">While there is one, the run cannot pass.</p><ul class="gaps">)";
  for (const std::string& gap : result.gaps) html += fmt::format("<li>{}</li>\n", html_text(gap));
  return html + "</ul></section>\n";
}

std::string symptoms_html(const Finding& finding) {
  std::string html;
  for (const FailingCase& symptom : std::span(finding.symptoms).subspan(1)) {
    html +=
        fmt::format(R"(<p><span class="tag">{}</span> {}</p>{})", kind_name(symptom.failure.kind),
                    html_text(symptom.failure.message), block_html("case", to_text(symptom.call)));
  }
  return html;
}

std::string sighting_html(const Finding& finding) {
  if (finding.stage == "baseline") return "in the baseline";
  return fmt::format("after {:.1f} s, in the {} stage{}", finding.first_seen_seconds,
                     html_text(finding.stage),
                     finding.origin.empty() ? "" : ", at " + code_html(finding.origin));
}

std::string finding_body_html(const Finding& finding, const ReplayCommand& replay_command) {
  const Failure& failure = finding.failure();
  const std::string replay = replay_command(finding);
  const std::string call = fact_html("Case", block_html("case", to_text(finding.call()))) +
                           fact_html("Replay", block_html("replay", replay)) +
                           fact_html("Noted", html_text(finding.reason));
  if (finding.status == Status::Fixed) {
    return fmt::format(
        R"(<p>Its case now passes. <code>--update-baseline</code> takes it out of the baseline.</p><dl>{}</dl>)",
        call);
  }
  const std::optional<Scramble> scramble = scramble_of(finding.symptoms.front());
  return fmt::format(
      R"(<p class="aside">{}{}</p><p class="message">{}</p>{}<dl>{}{}{}{}{}{}</dl>{}{})",
      kind_meaning(failure.kind), finding.flaky ? " It did not recur in a fresh process." : "",
      html_text(failure.message), scramble ? picture_html(*scramble) : "", call,
      fact_html("Stack", block_html("stack", fmt::format("{}", fmt::join(finding.stack, "\n")))),
      fact_html("Also", symptoms_html(finding)),
      fact_html("Kernel", code_html(finding.source_file)),
      fact_html("Variant", code_html(finding.variant)),
      fact_html("First seen", sighting_html(finding)),
      fold_html("GoogleTest to paste", block_html("test", googletest_for(finding, replay))),
      fold_html("What the target or its sanitizer printed", block_html("log", failure.log)));
}

std::string findings_html(Status status, std::string_view title, const GateResult& result,
                          const ReplayCommand& replay_command) {
  const std::vector<const Finding*> findings = findings_that_are(status, result);
  if (findings.empty()) return "";
  const std::string_view name = kStatusNames[static_cast<size_t>(status)];
  std::string index;
  std::string cards;
  for (size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = *findings[i];
    const std::string id = html_text(finding.id);
    index += fmt::format(R"(<li><a href="#{}-{}">{}</a></li>)", name, i + 1, id);
    cards += fmt::format(
        R"(<details class="finding {0}" id="{0}-{1}"{2}><summary><h3>{3}</h3><span class="tag">{4}</span></summary>{5}</details>)"
        "\n",
        name, i + 1, status == Status::New ? " open" : "", id,
        status == Status::Fixed ? name : kind_name(finding.failure().kind),
        finding_body_html(finding, replay_command));
  }
  const bool has_index = status == Status::New && findings.size() >= kLeastFindingsForIndex;
  return fmt::format(R"(<section id="{}"><h2>{} <span class="count">{}</span></h2>{}{}</section>)",
                     name, title, findings.size(),
                     has_index ? R"(<ol class="index">)" + index + "</ol>" : "", cards);
}

std::string count_cell_html(int64_t count) {
  return count == 0 ? R"(<td class="zero">0</td>)" : fmt::format("<td>{}</td>", with_commas(count));
}

std::string count_row_html(std::string_view name, const Counts& counts) {
  return fmt::format(R"(<tr><th scope="row">{}</th>{}{}{}{}</tr>)", name,
                     count_cell_html(counts.accepted), count_cell_html(counts.refused),
                     count_cell_html(counts.failed),
                     count_cell_html(counts.skipped + counts.unsupported));
}

std::string count_table_html(std::string_view corner, std::string_view rows) {
  return fmt::format(
      R"(<div class="scrolls"><table class="counts"><thead><tr><th>{}</th><th>Accepted</th><th>Refused</th>)"
      "<th>Failed</th><th>Not judged</th></tr></thead><tbody>{}</tbody></table></div>",
      corner, rows);
}

std::string coverage_html(const GateResult& result) {
  if (result.operators.empty()) return "";
  std::string by_stage;
  for (const Stage stage : result.stages) {
    Counts counts;
    for (const OperatorResult& op : result.operators)
      counts += op.stages[static_cast<size_t>(stage)];
    by_stage += count_row_html(stage_name(stage), counts);
  }
  std::string by_operator;
  for (const OperatorResult& op : result.operators)
    by_operator += count_row_html(op.spec->name, op.total());
  std::string not_sent;
  for (const Reach& reason : result.not_sent) {
    not_sent += fmt::format(R"(<p class="aside">Not judged: {}, since {}.</p>)",
                            count_of(reason.cases, "stored case"), html_text(reason.name));
  }
  return fmt::format(
      R"(<section id="reach"><h2>What was reached</h2><p class="aside">Operators by class of input. )"
      "A case is in many classes at once. A blank means that the class does not "
      "apply.</p>{}</section>\n"
      R"(<section id="counts"><h2>Cases</h2>{}{}{}</section>)",
      reach_map_html(result.operators), count_table_html("Stage", by_stage), not_sent,
      fold_html("By operator", count_table_html("Operator", by_operator)));
}

}  // namespace

std::string html_report(const GateResult& result, const ReplayCommand& replay_command) {
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}: {} · Stridewise</title>
<style>{}</style>
</head>
<body>
{}<main>
{}{}{}{}{}
</main>
<footer>Stridewise {}, commit {}. A pass is evidence, and no proof.</footer>
<script>{}</script>
</body>
</html>
)",
      verdict_title(result.verdict()), html_text(result.target), kPageStyle, verdict_html(result),
      gaps_html(result), findings_html(Status::New, "New findings", result, replay_command),
      findings_html(Status::Fixed, "Fixed", result, replay_command),
      findings_html(Status::Known, "Known findings", result, replay_command), coverage_html(result),
      html_text(result.provenance.version), html_text(result.provenance.commit), kPageScript);
}

}  // namespace stridewise::suite
