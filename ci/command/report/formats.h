// The files of a report folder that other programs and people read.
#pragma once

#include "ci/command/report/report.h"

namespace stridewise::suite {

// junit.xml: a test for each finding and operator, and one that errs if the run has gaps.
std::string junit_report(const GateResult& result, const ReplayCommand& replay_command);

// report.sarif, in SARIF 2.1.0 with what GitHub's code scanning requires.
std::string sarif_report(const GateResult& result, const ReplayCommand& replay_command);

// summary.md, in GitHub's Markdown and within its 1 MiB for a job's summary.
std::string markdown_report(const GateResult& result, const ReplayCommand& replay_command);

// Its last line, by which a later run knows that nobody has added to it.
inline constexpr std::string_view kMarkdownEnd = "\n<!-- Written by Stridewise. -->\n";

// report.html, which loads nothing.
std::string html_report(const GateResult& result, const ReplayCommand& replay_command);

}  // namespace stridewise::suite
