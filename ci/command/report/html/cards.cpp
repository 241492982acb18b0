#include "ci/command/report/html/cards.h"
#include "ci/command/report/html/error_plot.h"

#include <fmt/ranges.h>

#include <set>

#include "ci/command/report/googletest.h"
#include "ci/command/report/html/markup.h"
#include "ci/command/report/html/picture.h"
#include "ci/command/report/wording.h"
#include "oracles/case/print.h"

namespace stridewise::suite {
namespace {

std::string_view status_name(Status status) { return kStatusNames[static_cast<size_t>(status)]; }

std::string symptoms_html(const Finding& finding) {
  std::string html;
  for (const Symptom& symptom : std::span(finding.symptoms).subspan(1)) {
    html += fmt::format(R"(<p>{} <span class="tag">{}</span> {}</p>{}{}{})",
                        severity_html(symptom.severity), kind_name(symptom.failure.kind),
                        html_text(symptom.failure.message),
                        block_html("earlier", earlier_calls_text(symptom)),
                        block_html("case", to_text(symptom.call)),
                        fold_html("What it printed", block_html("log", symptom.failure.log)));
  }
  return html;
}

std::string sighting_html(const Finding& finding) {
  if (finding.stage == "baseline") return "in the baseline";
  return fmt::format("after {:.1f} s, in the {} stage{}", finding.first_seen_seconds,
                     html_text(finding.stage),
                     finding.origin.empty() ? "" : ", at " + code_html(finding.origin));
}

std::string finding_body_html(const Finding& finding, Severity fail_on,
                              const ReplayCommand& replay_command) {
  const Failure& failure = finding.failure();
  const std::string replay = replay_command(finding);
  const std::string call =
      fact_html("After", block_html("earlier", earlier_calls_text(finding.symptoms.front()))) +
      fact_html("Case", block_html("case", to_text(finding.call()))) +
      fact_html(finding.model_reach == ModelReach::None ? "As stored" : "In the model",
                block_html("stored", stored_text(finding))) +
      fact_html("Replay", block_html("replay", replay)) +
      fact_html("Noted", html_text(finding.reason));
  if (finding.status == Status::Fixed) {
    return fmt::format(
        R"(<p>Its case now passes. <code>--update-baseline</code> takes it out of the baseline.</p><dl>{}</dl>)",
        call);
  }
  const std::vector<std::string> variants = variants_of(finding);
  const std::optional<Scramble> scramble = scramble_of(finding.symptoms.front());
  return fmt::format(
      R"(<p class="aside">{}{}</p><p class="message">{}</p>{}<dl>{}{}{}{}{}{}{}{}{}{}</dl>{}{})",
      kind_meaning(failure.kind), finding.flaky ? " It did not recur in a fresh process." : "",
      html_text(failure.message),
      scramble ? picture_html(*scramble) : error_plot_html(failure.scene.errors), call,
      fact_html("Severity", severity_text(finding, fail_on)),
      fact_html("Dtypes", dtypes_text(finding)), fact_html("Cause", code_html(finding.cause)),
      fact_html("Stack", block_html("stack", fmt::format("{}", fmt::join(finding.stack, "\n")))),
      fact_html("Also", symptoms_html(finding)),
      fact_html("Kernel", code_html(finding.source_file)),
      variants.empty()
          ? fact_html("Variant", code_html(finding.variant))
          : fact_html("Variants", code_html(fmt::format("{}", fmt::join(variants, ", ")))),
      fact_html("Id", finding.id == finding.title ? "" : code_html(finding.id)),
      fact_html("First seen", sighting_html(finding)),
      fold_html("GoogleTest to paste", block_html("test", googletest_for(finding, replay))),
      fold_html("What the target or its sanitizer printed", block_html("log", failure.log)));
}

// A fixed finding has neither a severity nor a kind any more.
std::set<std::string_view> kinds_of(const Finding& finding) {
  std::set<std::string_view> kinds;
  if (finding.status == Status::Fixed) return kinds;
  for (const Symptom& symptom : finding.symptoms) kinds.insert(kind_name(symptom.failure.kind));
  return kinds;
}

std::string card_html(const Finding& finding, bool is_open, const GateResult& result,
                      const ReplayCommand& replay_command) {
  const bool is_fixed = finding.status == Status::Fixed;
  return fmt::format(
      R"(<details class="finding {0} {1}" id="{2}" data-status="{0}" data-severity="{1}" data-operator="{3}" data-kind="{4}"{5}>)"
      R"(<summary>{6}<h3>{7}</h3><span class="tag">{8}</span></summary>{9}</details>)"
      "\n",
      status_name(finding.status), is_fixed ? "" : severity_name(finding.severity()),
      card_id(finding, result), html_text(finding.call().spec->schema.name),
      fmt::join(kinds_of(finding), " "), is_open ? " open" : "",
      is_fixed ? "" : severity_html(finding.severity()), html_text(finding.title),
      is_fixed ? "fixed" : kind_name(finding.failure().kind),
      finding_body_html(finding, result.fail_on, replay_command));
}

std::string section_html(Status status, std::string_view title, const GateResult& result,
                         const ReplayCommand& replay_command) {
  const Findings findings = findings_that_are(status, result);
  if (findings.empty()) return "";
  const bool is_open = status == Status::New && findings.size() == 1;
  std::string html;
  for (const Fault& fault : faults_of(findings)) {
    std::string cards;
    for (const Finding* each : fault.findings) {
      cards += card_html(*each, is_open, result, replay_command);
    }
    const Finding& worst = fault.worst();
    html += fault.findings.size() == 1
                ? cards
                : fmt::format(
                      R"(<details class="cause {} {}" id="{}"><summary>{}<h3>One cause: {}</h3>)"
                      R"(<span class="aside">{}</span></summary>{}</details>)",
                      status_name(status), severity_name(worst.severity()), group_id(worst, result),
                      severity_html(worst.severity()), code_html(worst.cause), spread_text(fault),
                      cards);
  }
  return fmt::format(R"(<section id="{}"><h2>{} <span class="count">{}</span></h2>{}</section>)",
                     status_name(status), title, findings.size(), html);
}

std::string filter_html(std::string_view name, const auto& values) {
  std::string options;
  for (const std::string_view value : values) {
    options += fmt::format("<option>{}</option>", html_text(value));
  }
  return fmt::format(
      R"(<label>{0} <select name="{0}"><option value="">all</option>{1}</select></label>)", name,
      options);
}

// The script shows the bar, which would do nothing without it.
std::string filters_html(const GateResult& result) {
  if (result.findings.size() < 2) return "";
  std::set<std::string_view> operators;
  std::set<std::string_view> kinds;
  for (const Finding& finding : result.findings) {
    operators.insert(finding.call().spec->schema.name);
    kinds.merge(kinds_of(finding));
  }
  return fmt::format(
      R"(<form class="filters" autocomplete="off" hidden>{}{}{}{}<button type="button">Show all</button><p role="status"></p></form>)",
      filter_html("severity", kSeverityNames), filter_html("operator", operators),
      filter_html("kind", kinds), filter_html("status", kStatusNames));
}

}  // namespace

std::string card_id(const Finding& finding, const GateResult& result) {
  return concat("finding-", &finding - result.findings.data() + 1);
}

std::string group_id(const Finding& worst, const GateResult& result) {
  return "cause-of-" + card_id(worst, result);
}

std::string severity_html(Severity severity) {
  return fmt::format(R"(<span class="severity {0}">{0}</span>)", severity_name(severity));
}

std::string cards_html(const GateResult& result, const ReplayCommand& replay_command) {
  return fmt::format(R"(<div id="findings">{}{}{}{}</div>)", filters_html(result),
                     section_html(Status::New, "New findings", result, replay_command),
                     section_html(Status::Fixed, "Fixed", result, replay_command),
                     section_html(Status::Known, "Known findings", result, replay_command));
}

}  // namespace stridewise::suite
