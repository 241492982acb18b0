// What every format says of a run and of a finding. The text is plain, and not yet escaped.
#pragma once

#include "ci/report/report.h"

namespace stridewise::suite {

// "1,234,567".
std::string with_commas(int64_t number);

std::vector<const Finding*> findings_that_are(Status status, const GateResult& result);

// "Passed", "Failed" or "Inconclusive", and a sentence that says why.
std::string_view verdict_title(GateVerdict verdict);
std::string verdict_reason(const GateResult& result);

// A sentence on what the kind means.
std::string_view kind_meaning(Kind kind);

// Lines that give the case, what went wrong, the stack and the replay command, whatever the status.
std::string finding_details(const Finding& finding, const ReplayCommand& replay_command);

struct SourcePlace {
  std::string path;  // empty if there is none
  int64_t line = 1;
};

// Reads "PATH" or "PATH:LINE".
SourcePlace source_place(std::string_view text);

}  // namespace stridewise::suite
