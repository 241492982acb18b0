// Presents the result of a run to people and to programs.
#pragma once

#include <filesystem>
#include <functional>

#include "ci/gate/result.h"

namespace stridewise::suite {

// Gives the shell command that replays a finding.
using ReplayCommand = std::function<std::string(const Finding&)>;

// The findings, a table of cases by operator and stage, the seed and the verdict.
std::string console_report(const GateResult& result, const ReplayCommand& replay_command);

// One finding, as the console report shows it.
std::string finding_text(const Finding& finding, const ReplayCommand& replay_command);

constexpr int kReportFormat = 1;

// The contents of report.json.
std::string json_report(const GateResult& result, const ReplayCommand& replay_command);

// The result that a report.json was written from. Throws InputError, naming the file and the cause.
GateResult read_json_report(const std::string& path);

// Makes the folder, and empties it of reports, so that an old one cannot pass for new.
void prepare_report_folder(const std::filesystem::path& folder);

// Writes the report in every format.
void write_reports(const std::filesystem::path& folder, const GateResult& result,
                   const ReplayCommand& replay_command);

}  // namespace stridewise::suite
