// Reads words, numbers and punctuation from one line, and says where the line went wrong.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "oracles/case/integers.h"

namespace stridewise::suite {

// Something that a user typed or saved cannot be used. The message names the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class SyntaxError : public InputError {
 public:
  SyntaxError(size_t at_column, const std::string& what) : InputError(what), column(at_column) {}
  size_t column;  // from 1, in bytes
};

// Spaces may stand between any two tokens, and '#' ends the line. Failures throw SyntaxError.
class Scanner {
 public:
  explicit Scanner(std::string_view line);

  bool at_end() { return position() == line_.size(); }

  // Where the next token starts.
  size_t position();

  // Consumes `token` if it comes next.
  bool take(std::string_view token);
  void need(std::string_view token, std::string_view purpose = "");

  // A run of letters, digits, '_' and '.', which may be empty.
  std::string_view word();
  std::string_view need_word(std::string_view what);

  // Consumes `lower_case_word` if it comes next, in any letter case.
  bool take_word(std::string_view lower_case_word);

  // The text of a number, such as "-3", "1e-5" or "inf", without consuming it.
  std::string_view peek_number();
  bool is_at_integer();
  int64_t integer();
  int64_t integer_up_to(int64_t most);  // from 0
  double real();

  // What stands between two double quotes: printable ASCII, with no '#' or backslash.
  std::string_view quoted();

  // Calls `read_entry` for each entry up to `close`. The opening bracket is already consumed.
  template <class ReadEntry>
  void list(std::string_view close, ReadEntry read_entry) {
    for (int64_t count = 0; !take(close); ++count) {
      check_list_length(count);
      read_entry();
      if (take(close)) return;
      if (!take(",")) expected("',' or '" + std::string(close) + "'");
    }
  }
  Ints ints();

  [[noreturn]] void expected(const std::string& what);
  [[noreturn]] static void fail_at(size_t position, const std::string& message);

 private:
  void check_list_length(int64_t count);

  std::string_view line_;
  size_t position_ = 0;
};

}  // namespace stridewise::suite
