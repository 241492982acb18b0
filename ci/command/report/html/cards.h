// The findings on the page: a folded card for each, grouped by cause, under a bar of filters.
#pragma once

#include "ci/command/report/report.h"

namespace stridewise::suite {

std::string cards_html(const GateResult& result, const ReplayCommand& replay_command);

// The HTML ids of the card of one of the result's findings, and of the group that it heads.
std::string card_id(const Finding& finding, const GateResult& result);
std::string group_id(const Finding& worst, const GateResult& result);

std::string severity_html(Severity severity);

}  // namespace stridewise::suite
