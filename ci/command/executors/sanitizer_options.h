// The sanitizers' settings for the command, whose workers host the targets.
#pragma once

namespace stridewise::suite {

// Throws InputError if the environment tells a sanitizer to go on after a report, or to send its
// reports elsewhere: either would hide them from the gate.
void check_sanitizer_options();

}  // namespace stridewise::suite
