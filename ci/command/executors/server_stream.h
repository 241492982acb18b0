// The words, lists and strings of the server's protocol, over a pair of pipes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace stridewise::suite {

constexpr int64_t kProtocolVersion = 1;

// The server has closed its output.
struct ServerGone {};

// It has sent something that the protocol does not allow. The message says what, as in "sent ...".
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Whatever reads may throw either of the above.
class ServerStream {
 public:
  ServerStream(int requests_fd, int replies_fd);

  void put_tag(std::string_view tag) { put(std::as_bytes(std::span(tag))); }
  void put_word(int64_t word) { put(std::as_bytes(std::span(&word, 1))); }
  void put_count(size_t count) { put_word(static_cast<int64_t>(count)); }
  void put_words(std::span<const int64_t> words);
  void put_bytes(std::span<const std::byte> bytes);
  void put_text(std::string_view text) { put_bytes(std::as_bytes(std::span(text))); }
  void flush();

  // One of `tags`.
  std::string_view get_tag(std::initializer_list<std::string_view> tags);
  int64_t get_word();

  // `what` names the word, should it be out of range.
  int64_t get_word_in(int64_t least, int64_t most, std::string_view what);
  size_t get_count(size_t most, std::string_view what);

  std::vector<int64_t> get_words(size_t most, std::string_view what);
  std::string get_text();
  void get(std::span<std::byte> bytes);

  // Throws ProtocolError if more has come than was read.
  void expect_end() const;

 private:
  void put(std::span<const std::byte> bytes);
  void write_all(std::span<const std::byte> bytes) const;
  size_t read_some(std::span<std::byte> place) const;
  void refill();
  std::string quoted_unread() const;

  int requests_fd_;
  int replies_fd_;
  std::vector<std::byte> outgoing_;
  std::vector<std::byte> incoming_;
  std::span<std::byte> unread_;
};

}  // namespace stridewise::suite
