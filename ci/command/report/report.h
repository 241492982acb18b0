// Presents the result of a run to people and to programs.
#pragma once

#include <filesystem>
#include <functional>

#include "ci/command/gate/result.h"

namespace stridewise::suite {

// Gives the shell command that replays a finding.
using ReplayCommand = std::function<std::string(const Finding&)>;

// The findings, a table of cases by operator and stage, and the gaps; then one screen that sums up
// the run and ends in the verdict.
std::string console_report(const GateResult& result, const ReplayCommand& replay_command);

// One finding, as the console report shows it.
std::string finding_text(const Finding& finding, const ReplayCommand& replay_command,
                         Severity fail_on = Severity::Low);

constexpr int kReportFormat = 1;

// A report.json whose lists and objects are nested deeper than this is refused unread.
constexpr int kMostReportNesting = 32;

// The contents of report.json.
std::string json_report(const GateResult& result, const ReplayCommand& replay_command);

// The result that a report.json was written from. Throws InputError, naming the file and the cause.
GateResult read_json_report(const Registry& registry, const std::string& path);

// Makes the folder, and removes the reports that Stridewise wrote there, so that an old one cannot
// pass for new. Throws InputError, with nothing removed, if another file has a report's name.
void prepare_report_folder(const std::filesystem::path& folder);

// Writes the report in every format that it can, and over no file that Stridewise did not write.
// Then it throws InputError if any was left out.
void write_reports(const std::filesystem::path& folder, const GateResult& result,
                   const ReplayCommand& replay_command);

// The same two, for a verb that writes only a report.json.
void prepare_json_report_folder(const std::filesystem::path& folder);
void write_json_report(const std::filesystem::path& folder, std::string_view contents);

}  // namespace stridewise::suite
