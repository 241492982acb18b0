#include "ci/command/report/legible.h"

#include <algorithm>
#include <bit>

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

constexpr CodeRange kIllegible[] = {
    {0x80, 0x9f},            // controls
    {0x2028, 0x202e},        // line ends, and overrides of direction
    {0x2066, 0x2069},        // isolates of direction
    {0xd800, 0xdfff},        // surrogates
    {0xfffe, 0xffff},        // not characters
    {0x110000, 0xffff'ffff}  // past Unicode
};

// The length of the legible character beyond ASCII that `bytes` starts with, or 0.
size_t wide_character_bytes(std::string_view bytes) {
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(bytes.front());
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > bytes.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const unsigned char next : bytes.substr(1, length - 1)) {
    if (next >> 6 != 2) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  const auto has_code = [=](CodeRange range) { return code >= range.first && code <= range.last; };
  return code < kLeastOfLength[length] || std::ranges::any_of(kIllegible, has_code) ? 0 : length;
}

}  // namespace

std::string legible(std::string_view bytes, bool keep_newlines) {
  std::string text;
  while (!bytes.empty()) {
    const size_t length = wide_character_bytes(bytes);
    if (length > 0) text += bytes.substr(0, length);
    if (length == 0) text += printable(bytes.substr(0, 1), keep_newlines);
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

}  // namespace stridewise::suite
