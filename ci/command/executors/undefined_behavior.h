// Collects UBSan's reports in a worker, so that a call may go on after one.
#pragma once

#include <vector>

#include "oracles/target/failure.h"

namespace stridewise::suite {

// Until the next take_undefined_behavior(), a report from code that was built to recover is kept
// and not printed. Any other report is printed with its stack, and ends the process.
void collect_undefined_behavior();

// A failure for each place that has reported since. Each such place will report again.
std::vector<Failure> take_undefined_behavior();

// The failure that a line of the form "FILE:LINE:COLUMN: runtime error: ..." stands for.
Failure ubsan_failure(std::string_view line);

}  // namespace stridewise::suite
