#include "oracles/target/site.h"

#include <algorithm>
#include <cctype>

#include "oracles/case/dtype.h"
#include "oracles/case/integers.h"

namespace stridewise::suite {
namespace {

constexpr size_t kLongestSaying = 200;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Takes all up to and including the place off `message`.
std::string take_place(std::string_view& message) {
  for (size_t colon = 0; (colon = message.find(':', colon + 1)) != message.npos;) {
    size_t start = colon;
    while (start > 0 &&
           (is_in_word(message[start - 1]) || contains(std::string_view(".-"), message[start - 1])))
      --start;
    const size_t dot = message.rfind('.', colon);
    const size_t end = std::min(message.find_first_not_of("0123456789", colon + 1), message.size());
    if (dot == message.npos || dot <= start || is_digit(message[dot + 1]) || end == colon + 1)
      continue;
    std::string place(message.substr(start, end - start));
    message.remove_prefix(
        std::min(message.find_first_not_of(":] 0123456789", end), message.size()));
    return place;
  }
  return "";
}

bool varies(std::string_view word) {
  constexpr std::string_view kAtenNames[] = {"Byte", "Char", "ComplexHalf", "ComplexFloat",
                                             "ComplexDouble"};
  return is_digit(word.front()) || dtype_named(word) || contains(kAtenNames, word);
}

}  // namespace

Site site_in(std::string_view message) {
  Site site{.place = take_place(message)};
  site.is_exact = !site.place.empty();
  std::string& text = site.says;
  size_t last_number_end = 0;
  while (!message.empty() && text.size() < kLongestSaying) {
    const size_t length = std::ranges::find_if_not(message, is_in_word) - message.begin();
    const std::string_view piece = message.substr(0, std::max<size_t>(length, 1));
    message.remove_prefix(piece.size());
    if (length == 0 || !varies(piece)) {
      // An empty list is one like any other.
      if ((piece == "]" && text.ends_with('[')) || (piece == "}" && text.ends_with('{')))
        text += 'N';
      text += piece;
    } else if (last_number_end > 0 &&
               text.find_first_not_of(",.+- ", last_number_end) == text.npos) {
      text.resize(last_number_end);
    } else {
      if (text.ends_with('-')) text.pop_back();
      text += 'N';
      last_number_end = text.size();
    }
  }
  return site;
}

}  // namespace stridewise::suite
