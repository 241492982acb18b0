#include "ci/command/report/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "ci/command/gate/wording.h"
#include "ci/command/report/legible.h"
#include "oracles/case/print.h"

namespace stridewise::suite {
namespace {

// report.json has all of a longer one.
constexpr size_t kMostStoredBytes = 600;

std::string detail(std::string_view label, std::string_view value) {
  if (value.empty()) return "";
  std::string text = fmt::format("  {:<9}", label);
  for (const char letter : legible(value, true)) {
    text += letter == '\n' ? "\n           " : std::string(1, letter);
  }
  return text + '\n';
}

// The shorter of "int8, int16" and "all but bool".
std::string dtype_list(DtypeSet dtypes) {
  std::vector<std::string> missing = DtypeSet::all().names();
  const std::vector<std::string> names = dtypes.names();
  std::erase_if(missing, [&](const std::string& name) { return contains(names, name); });
  if (missing.empty()) return "all";
  return missing.size() * 2 < names.size() ? fmt::format("all but {}", fmt::join(missing, ", "))
                                           : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

std::string with_commas(int64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string clipped(std::string_view text, size_t most_bytes) {
  return std::string(text.substr(0, most_bytes)) + (text.size() > most_bytes ? " [...]" : "");
}

std::string_view verdict_title(GateVerdict verdict) {
  if (verdict == GateVerdict::Inconclusive) return "Inconclusive";
  return verdict == GateVerdict::Pass ? "Passed" : "Failed";
}

std::string verdict_reason(const GateResult& result) {
  const auto count = [&](Status status) { return std::ssize(findings_that_are(status, result)); };
  const int64_t judged = result.total().judged();
  const std::string cases = concat(with_commas(judged), " ", noun_for(judged, "case"));
  std::string text =
      result.verdict() == GateVerdict::Inconclusive
          ? fmt::format("The run judged {}, and proves too little to count as a pass.", cases)
      : count(Status::New) == 0
          ? fmt::format("No new finding in {}.", cases)
          : fmt::format("{} in {}.", count_of(count(Status::New), "new finding"), cases);
  if (const std::string lesser = lesser_findings_sentence(result); !lesser.empty()) {
    text += ' ' + lesser;
  }
  if (const int64_t known = count(Status::Known); known > 0) {
    text += fmt::format(" {} still there.",
                        count_of(known, "known finding") + (known == 1 ? " is" : " are"));
  }
  if (const int64_t fixed = count(Status::Fixed); fixed > 0) {
    text += fmt::format(" {} fixed.", count_of(fixed, "finding") + (fixed == 1 ? " is" : " are"));
  }
  if (!result.shard.is_whole()) {
    text += fmt::format(" This is {} alone; merging gives the verdict of the run.",
                        result.shard.name());
  }
  if (result.merged)
    text += fmt::format(" Merged from {}.", count_of(std::ssize(*result.merged), "shard"));
  return text;
}

std::string severity_counts(const Findings& findings) {
  const auto counts = count_by_severity(findings);
  std::vector<std::string> parts;
  for (size_t severity = 0; severity < counts.size(); ++severity) {
    if (counts[severity] > 0)
      parts.push_back(concat(counts[severity], " ", kSeverityNames[severity]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string lesser_findings_sentence(const GateResult& result) {
  const int64_t count = std::ranges::count_if(result.findings, [&](const Finding& each) {
    return each.status == Status::New && !result.is_failed_by(each);
  });
  if (count == 0) return "";
  return fmt::format("{} below --fail-on {} {} not fail the run.", count_of(count, "new finding"),
                     severity_name(result.fail_on), count == 1 ? "does" : "do");
}

std::string instrumentation_text(const GateResult& result) {
  if (!result.instrumentation) return "sanitizers: not known; coverage: not known";
  const Instrumentation& built = *result.instrumentation;
  std::vector<std::string_view> sanitizers;
  if (built.address) sanitizers.emplace_back("address");
  if (built.undefined) sanitizers.emplace_back("undefined");
  if (built.memory) sanitizers.emplace_back("memory");
  if (sanitizers.empty()) sanitizers.emplace_back("none");
  return fmt::format("sanitizers: {}; coverage: {}{}{}", fmt::join(sanitizers, ", "),
                     built.coverage ? "yes" : "none",
                     built.plain_libraries.empty() ? "" : "; no sanitizer in ",
                     fmt::join(built.plain_libraries, ", "));
}

std::string vacuity_text(const GateResult& result) {
  const Tally all = result.elements();
  if (all.compared == 0) return "";
  return fmt::format("computed elements: {} compared, of which {:.1f}% had a vacuous bound",
                     with_commas(all.compared),
                     100 * static_cast<double>(all.vacuous) / static_cast<double>(all.compared));
}

std::string model_text(const GateResult& result) {
  if (!result.model) return "";
  const ModelSummary& model = *result.model;
  int64_t all = model.judged;
  for (const Unjudged& each : model.unjudged) all += each.calls;
  const auto reaching = [&](ModelReach reach) {
    return std::ranges::count(result.findings, reach, &Finding::model_reach);
  };
  const int64_t unusual = reaching(ModelReach::Unusual);
  return fmt::format("model {}: {} of {} judged; it reaches {}{}", printable(model.name),
                     model.judged, count_of(all, "call"),
                     count_of(reaching(ModelReach::Ordinary), "finding"),
                     unusual == 0 ? "" : concat(", and ", unusual, " more on unusual values"));
}

std::vector<std::string> not_judged_texts(const GateResult& result) {
  std::vector<std::string> texts;
  const ModelSummary model = result.model.value_or(ModelSummary());
  texts.reserve(model.unjudged.size() + result.not_sent.size() + result.held_back.size() + 1);
  for (const Unjudged& each : model.unjudged) {
    texts.push_back(concat(count_of(each.calls, "call"), " of ", printable(each.name),
                           " in the model, since ", each.why));
  }
  for (const Reach& each : result.not_sent) {
    texts.push_back(concat(count_of(each.cases, "stored case"), ", since ", each.name));
  }
  for (const Reach& each : result.held_back) {
    texts.push_back(concat(count_of(each.cases, "case"), ", held back since ",
                           each.cases == 1 ? "it" : "they", " would likely hit ", each.name));
  }
  if (const int64_t unsupported = result.total().unsupported; unsupported > 0) {
    texts.push_back(count_of(unsupported, "case") + " that the target called unsupported");
  }
  return texts;
}

std::string spread_text(const Fault& fault) {
  return concat(count_of(fault.findings.size(), "finding"), " in ",
                count_of(fault.operator_count(), "operator"));
}

std::string others_suffix(const Fault& fault) {
  const size_t others = fault.findings.size() - 1;
  return others == 0 ? "" : concat(" (and ", others, " more with its cause)");
}

std::string severity_text(const Finding& finding, Severity fail_on) {
  const std::string_view name = severity_name(finding.severity());
  if (finding.status != Status::New || finding.severity() <= fail_on) return std::string(name);
  return concat(name, ", which does not fail the run with --fail-on ", severity_name(fail_on));
}

std::string dtypes_text(const Finding& finding) {
  const DtypeSet dtypes = dtypes_of(finding);
  // Only if every symptom needs another dtype does the finding.
  DtypeSet others;
  bool needs_others = true;
  for (const Symptom& symptom : finding.symptoms) {
    others = others | symptom.extent.mixed_with;
    needs_others &= !symptom.extent.mixed_with.empty();
  }
  const bool is_partial = std::ranges::any_of(finding.symptoms, &Symptom::is_partial);
  if (dtypes.empty() || (dtypes.includes(DtypeSet::all()) && !needs_others && !is_partial))
    return "";
  return dtype_list(dtypes) + (needs_others ? "; mixed with " + dtype_list(others) : "") +
         (is_partial ? " (the case is too large to try in every dtype, variant and rank)" : "");
}

std::string earlier_calls_text(const Symptom& symptom) {
  std::vector<Case> calls = symptom.sequence.calls;
  if (calls.empty()) return "";
  calls.pop_back();
  if (calls.empty()) return "# the same case in the other variants";
  std::vector<std::string> lines;
  for (const auto& [text, times] : repeats_in(calls))
    lines.push_back(times == 1 ? text : concat(text, "  # ", times, " times"));
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string stored_text(const Finding& finding) {
  std::vector<std::string> lines;
  lines.reserve(finding.stored.size());
  for (const StoredCase& each : finding.stored)
    lines.push_back(concat(clipped(each.text, kMostStoredBytes), "  # ", printable(each.origin)));
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string_view kind_meaning(Kind kind) {
  constexpr std::array<std::string_view, kKindNames.size()> kMeanings{
      "The kernel accepted the call, and its result holds the wrong elements.",
      "The result is outside its bound, as a narrower type or cancellation would leave it, or "
      "changes from call to call.",
      "The kernel accepted the call, and its result has the wrong sizes or strides.",
      "The kernel accepted a call that it must refuse.",
      "The kernel refused a valid call that no restriction covers.",
      "The kernel changed an input, wrote outside its result, or broke a promise that it declares.",
      "A sanitizer or a guard page caught a stray access to memory.",
      "UndefinedBehaviorSanitizer stopped the call.",
      "The call ended in an abort, a signal, an exit or an exception.",
      "The call gave no answer in time."};
  return kMeanings[static_cast<size_t>(kind)];
}

std::string finding_details(const Finding& finding, const ReplayCommand& replay_command,
                            Severity fail_on) {
  const Failure& failure = finding.failure();
  const std::vector<std::string> variants = variants_of(finding);
  std::string text = detail("after", earlier_calls_text(finding.symptoms.front()));
  text += detail("case", to_text(finding.call()));
  text += detail("what", fmt::format("{}: {}", kind_name(failure.kind), failure.message));
  text += detail("severity", severity_text(finding, fail_on));
  text += detail("flaky", finding.flaky ? "it did not recur in a fresh process" : "");
  text += detail("dtypes", dtypes_text(finding));
  text += variants.empty() ? detail("variant", finding.variant)
                           : detail("variants", fmt::format("{}", fmt::join(variants, ", ")));
  text += detail("cause", finding.cause);
  if (finding.model_reach == ModelReach::None) text += detail("met at", printable(finding.origin));
  text +=
      detail(finding.model_reach == ModelReach::None ? "stored" : "model", stored_text(finding));
  text += detail("stack", fmt::format("{}", fmt::join(finding.stack, "\n")));
  // A sanitizer's report says little more than the message and the stack; report.json has it.
  if (failure.kind == Kind::Crash || failure.kind == Kind::Timeout ||
      failure.kind == Kind::RefusedValid)
    text += detail("output", failure.log);
  for (const Symptom& symptom : std::span(finding.symptoms).subspan(1)) {
    text += detail("also",
                   fmt::format("{}: {}", kind_name(symptom.failure.kind), to_text(symptom.call)));
    text += detail("  after", earlier_calls_text(symptom));
  }
  // The command must stay as it is, to be pasted.
  return text + "  replay   " + replay_command(finding);
}

SourcePlace source_place(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == text.npos) return {std::string(text)};
  int32_t line = 0;
  const char* end = text.data() + text.size();
  const bool has_line = std::from_chars(text.data() + colon + 1, end, line).ptr == end && line > 0;
  return has_line ? SourcePlace{std::string(text.substr(0, colon)), line}
                  : SourcePlace{std::string(text)};
}

}  // namespace stridewise::suite
