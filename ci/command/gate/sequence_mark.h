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

// A remark may end in this and a name, if the sequence fails only when run in that variant alone.
constexpr std::string_view kVariantRemark = ", with --variant ";

constexpr std::string_view variant_in_mark(std::string_view line) {
  const size_t start = line.rfind(kVariantRemark);
  return start == line.npos ? "" : without_blanks(line.substr(start + kVariantRemark.size()));
}

constexpr bool closes_sequence(std::string_view line) { return without_blanks(line).empty(); }

}  // namespace stridewise::suite
