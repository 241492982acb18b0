// Works out what a report.json from before titles and severities leaves unsaid.
#pragma once

#include "ci/command/gate/finding.h"

namespace stridewise::suite {

// Gives each symptom its family and severity, puts the worst first, and titles the finding by it.
void complete_older_finding(Finding& finding);

}  // namespace stridewise::suite
