// Draws a wrong result beside the right one, with each element in the colour of its source.
#pragma once

#include "ci/command/report/html/scramble.h"

namespace stridewise::suite {

std::string picture_html(const Scramble& scramble);

}  // namespace stridewise::suite
