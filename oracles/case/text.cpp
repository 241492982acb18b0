#include "oracles/case/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace stridewise::suite {
namespace {

size_t edit_distance(std::string_view typed, std::string_view known) {
  std::vector<size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : typed) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replace = diagonal + (std::tolower(letter) == known[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replace, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& known) {
  const size_t colons = typed.rfind("::");
  if (colons != typed.npos) typed.remove_prefix(colons + 2);

  // A name that begins with the typed one, or is a part of it, is near. Edits decide among those.
  std::string_view best;
  std::pair<size_t, size_t> best_distance{std::min<size_t>(typed.size() / 3 + 2, 5), 0};
  for (const std::string_view name : known) {
    const size_t edits = edit_distance(typed, name);
    const bool part = name.starts_with(typed) || typed.find(name) != std::string_view::npos;
    const bool is_overload = name.substr(0, name.find('.')) == typed;
    const std::pair distance{is_overload                 ? 0
                             : part && typed.size() >= 3 ? std::min<size_t>(edits, 2)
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
