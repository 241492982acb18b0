#include <algorithm>
#include <charconv>
#include <string_view>

#include "bindings/suite/audit/audit.h"

namespace stridewise::adapter {
namespace {

// A message with `#` for each number and `[#]` for each whole list, whose number is its length.
struct Outline {
  std::string words;
  std::vector<int64_t> numbers;
};

Outline outline_of(std::string_view rest) {
  Outline outline;
  while (!rest.empty()) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
    const std::string_view list = rest.starts_with(" [") ? rest.substr(0, rest.find(']')) : "";
    if (error == std::errc()) {
      outline.words += '#';
      outline.numbers.push_back(number);
      rest = {end, rest.end()};
    } else if (!list.empty() && !list.ends_with("...")) {
      outline.words += " [#";
      outline.numbers.push_back(list == " [" ? 0 : std::ranges::count(list, ',') + 1);
      rest.remove_prefix(list.size());
    } else {
      outline.words += rest.front() == '#' ? '?' : rest.front();
      rest.remove_prefix(1);
    }
  }
  return outline;
}

// One way in which messages end, and whether the numbers in that ending keep the bound it states.
struct Bound {
  std::string_view ending;
  bool (*is_kept)(const int64_t* n);
};

constexpr Bound kBounds[] = {
    {"= # must be positive", [](auto n) { return n[0] > 0; }},
    {"= # must not be negative", [](auto n) { return n[0] >= 0; }},
    {"= # must be from # to #", [](auto n) { return n[1] <= n[0] && n[0] <= n[2]; }},
    {"= # must be at least # and below #", [](auto n) { return n[1] <= n[0] && n[0] < n[2]; }},
    {"# at place # of its memory, but its entries must be at least # and below #",
     [](auto n) { return n[2] <= n[0] && n[0] < n[3]; }},
    {"[#], but must have rank # or #", [](auto n) { return n[0] == n[1] || n[0] == n[2]; }},
    {"[#], but its rank must be at least #", [](auto n) { return n[0] >= n[1]; }},
    {"[#], but its rank must be at most #", [](auto n) { return n[0] <= n[1]; }},
    {"# entries, but the rank must be at most #", [](auto n) { return n[0] <= n[1]; }},
    {"# tensors, but must have #", [](auto n) { return n[0] == n[1]; }},
    {"[#] must have # entries", [](auto n) { return n[0] == n[1]; }},
    {"[#] must have one entry for each of # dimensions", [](auto n) { return n[0] == n[1]; }},
    {"[#] must have one entry for each of self's # dimensions",
     [](auto n) { return n[0] == n[1]; }},
    {"[#] must have an entry for each of self's # dimensions", [](auto n) { return n[0] >= n[1]; }},
};

}  // namespace

void audit_bound(const char* message) {
  const Outline outline = outline_of(message);
  for (const auto& [ending, is_kept] : kBounds) {
    if (!outline.words.ends_with(ending)) continue;
    const int64_t* const end = outline.numbers.data() + outline.numbers.size();
    require(!is_kept(end - std::ranges::count(ending, '#')),
            (std::string("this gives a bound that the call breaks: ") + message).c_str());
  }
}

}  // namespace stridewise::adapter
