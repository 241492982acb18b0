#include <fmt/format.h>

#include "ci/command/report/formats.h"
#include "ci/command/report/html/cards.h"
#include "ci/command/report/html/markup.h"
#include "ci/command/report/html/overview.h"
#include "ci/command/report/html/reach_map.h"
#include "ci/command/report/wording.h"
#include "page_assets.h"

namespace stridewise::suite {
namespace {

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
    by_operator += count_row_html(op.spec->schema.name, op.total());
  std::string not_judged;
  for (const std::string& each : not_judged_texts(result)) {
    not_judged += fmt::format(R"(<p class="aside">Not judged: {}.</p>)", html_text(each));
  }
  return fmt::format(
      R"(<section id="reach"><h2>What was reached</h2><p class="aside">Operators by class of input. )"
      "A case is in many classes at once. A blank means that the class does not "
      "apply.</p>{}</section>\n"
      R"(<section id="counts"><h2>Cases</h2>{}{}{}</section>)",
      reach_map_html(result.operators), count_table_html("Stage", by_stage), not_judged,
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
{}{}{}
</main>
<footer>Stridewise {}, commit {}. A pass is evidence, and no proof.</footer>
<script>{}</script>
</body>
</html>
)",
      verdict_title(result.verdict()), html_text(result.target), kPageStyle, verdict_html(result),
      overview_html(result), cards_html(result, replay_command), coverage_html(result),
      html_text(result.provenance.version), html_text(result.provenance.commit), kPageScript);
}

}  // namespace stridewise::suite
