// How a case file marks a sequence: cases that run in order, as the first calls of one process.
#pragma once

#include <string_view>

namespace stridewise::suite {

// A sequence starts at a line that is this comment, alone or before a colon and a remark. It ends
// at a blank line, at the next such comment or with the file.
constexpr std::string_view kSequenceMark = "# sequence";

constexpr std::string_view without_blanks(std::string_view line) {
  const size_t start = line.find_first_not_of(" \t");
  return start == line.npos ? "" : line.substr(start, line.find_last_not_of(" \t") + 1 - start);
}

constexpr bool opens_sequence(std::string_view line) {
  return without_blanks(line.substr(0, line.find(':'))) == kSequenceMark;
}

constexpr bool closes_sequence(std::string_view line) { return without_blanks(line).empty(); }

}  // namespace stridewise::suite
