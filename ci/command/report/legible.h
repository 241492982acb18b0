// Makes anybody's bytes fit to stand in a UTF-8 document.
#pragma once

#include <string>
#include <string_view>

namespace stridewise::suite {

// Keeps text in any script. Invalid UTF-8, control characters, and those that reorder a line or
// that XML forbids become \xNN.
std::string legible(std::string_view bytes, bool keep_newlines = false);

}  // namespace stridewise::suite
