// What every format says of a run and of a finding. The text is plain, and not yet escaped.
#pragma once

#include "ci/command/report/report.h"
#include "ci/command/report/summary.h"

namespace stridewise::suite {

// "1,234,567".
std::string with_commas(int64_t number);

// The text, or its start and " [...]".
std::string clipped(std::string_view text, size_t most_bytes);

// "Passed", "Failed" or "Inconclusive", and a sentence that says why.
std::string_view verdict_title(GateVerdict verdict);
std::string verdict_reason(const GateResult& result);

// "2 critical, 1 low".
std::string severity_counts(const Findings& findings);

// A sentence on the new findings that --fail-on lets pass, or "" if there is none.
std::string lesser_findings_sentence(const GateResult& result);

// Such as "sanitizers: address, undefined; coverage: yes".
std::string instrumentation_text(const GateResult& result);

// How many computed elements were compared, and the share that proved nothing; or "" if none were.
std::string vacuity_text(const GateResult& result);

// How many of the model's calls were judged, and how many findings it reaches; or "" with no model.
std::string model_text(const GateResult& result);

// For each reason why cases were not judged, such as "3 stored cases, since ...".
std::vector<std::string> not_judged_texts(const GateResult& result);

// Such as "12 findings in 9 operators".
std::string spread_text(const Fault& fault);

// " (and 3 more with its cause)", or "".
std::string others_suffix(const Fault& fault);

// The severity, and whether that is too little to fail the run.
std::string severity_text(const Finding& finding, Severity fail_on);

// The dtypes in which it fails, or "" if that is all of them or is not known. Of a large case,
// those in which it was seen to.
std::string dtypes_text(const Finding& finding);

// The calls of a sequence before its last, one a line, or "" if the case fails alone.
std::string earlier_calls_text(const Symptom& symptom);

// The stored cases that failed, one a line as they were written, each with its place as a comment.
std::string stored_text(const Finding& finding);

// A sentence on what the kind means.
std::string_view kind_meaning(Kind kind);

// Lines that give the case, what went wrong, the stack and the replay command, whatever the status.
std::string finding_details(const Finding& finding, const ReplayCommand& replay_command,
                            Severity fail_on);

struct SourcePlace {
  std::string path;  // empty if there is none
  int64_t line = 1;
};

// Reads "PATH" or "PATH:LINE".
SourcePlace source_place(std::string_view text);

}  // namespace stridewise::suite
