// Builds messages from strings, numbers and lists, for code that may link no formatting library.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stridewise::suite {

inline void append(std::string& text, std::string_view part) { text += part; }

template <std::integral Integer>
void append(std::string& text, Integer value) {
  char digits[24];
  text.append(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
}

// Lists print as [1,2,3].
inline void append(std::string& text, std::span<const int64_t> values) {
  text += '[';
  for (size_t i = 0; i < values.size(); ++i) {
    if (i > 0) text += ',';
    append(text, values[i]);
  }
  text += ']';
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

// "; did you mean 'x'?" if one of `known` is close to `typed`, and otherwise "".
std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& known);

// Somebody else's text, safe to show: bytes that are not printable ASCII become \xNN.
std::string printable(std::string_view text, bool keep_newlines = false);

}  // namespace stridewise::suite
