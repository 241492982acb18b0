// Lets RapidCheck answer a draw's choices, and shrink them.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "oracles/case/choices.h"

namespace stridewise::suite {

// Runs `property` on `trials` random runs of choices. If it throws a std::exception, gives what()
// for the plainest choices that still make it throw.
std::optional<std::string> check_property(const std::function<void(Choices&)>& property,
                                          uint64_t seed, int trials);

}  // namespace stridewise::suite
