#include "oracles/case/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace stridewise::suite {
namespace {

// To exchange two neighbours is one edit.
size_t edit_distance(std::string_view typed, std::string_view known) {
  std::vector<size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above;
  for (size_t t = 0; t < typed.size(); ++t) {
    const auto is_at = [&](size_t own, size_t other) {
      return std::tolower(static_cast<unsigned char>(typed[own])) == known[other];
    };
    const std::vector<size_t> two_above = std::exchange(above, row);
    ++row[0];
    for (size_t i = 1; i < row.size(); ++i) {
      row[i] = std::min({above[i - 1] + (is_at(t, i - 1) ? 0 : 1), above[i] + 1, row[i - 1] + 1});
      if (t > 0 && i > 1 && is_at(t, i - 2) && is_at(t - 1, i - 1))
        row[i] = std::min(row[i], two_above[i - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& known) {
  const size_t colons = typed.rfind("::");
  if (colons != typed.npos) typed.remove_prefix(colons + 2);

  // A name that begins with the typed one, stands in it between dots, or is half of it or more, is
  // near. Edits decide among those.
  const size_t most_edits = std::clamp<size_t>((typed.size() + 1) / 3, 1, 3);
  std::string_view best;
  std::pair<size_t, size_t> best_distance{most_edits + 1, 0};
  for (const std::string_view name : known) {
    const size_t edits = edit_distance(typed, name);
    const bool part = name.starts_with(typed) || typed.find(concat(".", name, ".")) != typed.npos ||
                      (typed.find(name) != typed.npos && 2 * name.size() >= typed.size());
    const bool is_overload = name.substr(0, name.find('.')) == typed;
    const std::pair distance{is_overload                 ? 0
                             : part && typed.size() >= 3 ? std::min({edits, most_edits, size_t{2}})
                                                         : edits,
                             edits};
    if (distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best.empty() ? "" : concat("; did you mean '", best, "'?");
}

std::string printable(std::string_view text, bool keep_newlines) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string result;
  for (const unsigned char byte : text) {
    if ((byte >= ' ' && byte <= '~') || (keep_newlines && byte == '\n')) {
      result += static_cast<char>(byte);
    } else {
      result += {'\\', 'x', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  return result;
}

}  // namespace stridewise::suite
