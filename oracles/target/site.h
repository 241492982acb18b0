// Reduces a message of the target's to what stays the same from one call to the next.
#pragma once

#include "oracles/target/failure.h"

namespace stridewise::suite {

// The place is the first "FILE.EXTENSION:LINE" in `message`, less its folders. What follows that is
// what it says, with N for each number, list of numbers or dtype.
Site site_in(std::string_view message);

}  // namespace stridewise::suite
