// The sanitizers' settings for the command, whose workers host the targets.
#pragma once

namespace stridewise::suite {

// Throws InputError if the environment tells ASan to go on after a report, or a sanitizer to send
// its reports elsewhere: either would hide them from the gate.
void check_sanitizer_options();

// Whether the environment tells UBSan to end the process at its first report.
bool ubsan_must_halt();

}  // namespace stridewise::suite
