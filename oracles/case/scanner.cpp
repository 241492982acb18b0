#include "oracles/case/scanner.h"

#include <cctype>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "oracles/case/case.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

// Text pasted from a page often has no-break spaces, and joined files have a BOM part-way.
constexpr std::string_view kSpaces[] = {" ", "\t", "\r", "\n", "\xC2\xA0", "\xEF\xBB\xBF"};

bool is_word_letter(unsigned char letter) {
  return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') ||
         letter == '_' || letter == '.';
}

}  // namespace

Scanner::Scanner(std::string_view line) : line_(line.substr(0, line.find('#'))) {}

size_t Scanner::position() {
  while (position_ < line_.size() && (line_[position_] <= ' ' || line_[position_] > '~')) {
    const auto* space = std::ranges::find_if(
        kSpaces, [&](auto candidate) { return line_.substr(position_).starts_with(candidate); });
    if (space == std::end(kSpaces)) break;
    position_ += space->size();
  }
  return position_;
}

bool Scanner::take(std::string_view token) {
  if (at_end() || line_[position_] != token.front()) return false;
  if (token.size() > 1 && !line_.substr(position_).starts_with(token)) return false;
  position_ += token.size();
  return true;
}

void Scanner::need(std::string_view token, std::string_view purpose) {
  if (!take(token)) expected(concat("'", token, "'", purpose.empty() ? "" : " ", purpose));
}

std::string_view Scanner::word() {
  const size_t start = position();
  while (position_ < line_.size() && is_word_letter(line_[position_])) ++position_;
  return line_.substr(start, position_ - start);
}

std::string_view Scanner::need_word(std::string_view what) {
  const std::string_view found = word();
  if (found.empty()) expected(std::string(what));
  return found;
}

bool Scanner::take_word(std::string_view lower_case_word) {
  const size_t start = position();
  const auto lower = [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); };
  if (std::ranges::equal(word(), lower_case_word, {}, lower)) return true;
  position_ = start;
  return false;
}

std::string_view Scanner::peek_number() {
  const size_t start = position();
  size_t end = start;
  for (; end < line_.size(); ++end) {
    const bool may_be_sign = end == start || line_[end - 1] == 'e' || line_[end - 1] == 'E';
    const bool is_sign = may_be_sign && (line_[end] == '-' || line_[end] == '+');
    if (!is_sign && !is_word_letter(line_[end])) break;
  }
  return line_.substr(start, end - start);
}

bool Scanner::is_at_integer() {
  const std::string_view number = peek_number();
  return !number.empty() && number.find_first_not_of("+-0123456789") == number.npos;
}

int64_t Scanner::integer_up_to(int64_t most) {
  const size_t start = position();
  const int64_t value = integer();
  if (value < 0 || value > most) fail_at(start, concat("expected 0 to ", most, ", found ", value));
  return value;
}

std::string_view Scanner::quoted() {
  need("\"", "to open a string");
  const size_t start = position_;
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\\';
  };
  while (position_ < line_.size() && line_[position_] != '"' && is_plain(line_[position_]))
    ++position_;
  if (!line_.substr(position_).starts_with('"')) expected("'\"' to close the string");
  return line_.substr(start, position_++ - start);
}

int64_t Scanner::integer() {
  const std::string_view text = peek_number();
  const std::string_view digits = text.starts_with('+') ? text.substr(1) : text;
  int64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (parsed.ec == std::errc::result_out_of_range) expected("an integer that fits 64 bits");
  if (parsed.ec != std::errc() || parsed.ptr != digits.data() + digits.size()) {
    expected("an integer");
  }
  position_ += text.size();
  return value;
}

double Scanner::real() {
  const std::string text(peek_number());
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') expected("a number, true or false");
  position_ += text.size();
  return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

Ints Scanner::ints() {
  need("[", "to open a list of integers");
  Ints values;
  values.reserve(6);
  list("]", [&] { values.push_back(integer()); });
  return values;
}

void Scanner::check_list_length(int64_t count) {
  if (count == kMaxListEntries) {
    fail_at(position(), concat("a list may have at most ", kMaxListEntries, " entries"));
  }
}

void Scanner::expected(const std::string& what) {
  if (at_end()) fail_at(position_, concat("expected ", what, ", found the end of the line"));
  std::string_view found = peek_number();
  if (found.empty()) found = line_.substr(position_, line_[position_] & 0x80 ? 3 : 1);
  fail_at(position_, concat("expected ", what, ", found '", printable(found.substr(0, 40)), "'"));
}

void Scanner::fail_at(size_t position, const std::string& message) {
  throw SyntaxError(position + 1, message);
}

}  // namespace stridewise::suite
