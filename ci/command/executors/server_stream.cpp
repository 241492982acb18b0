#include "ci/command/executors/server_stream.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <csignal>

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

static_assert(std::endian::native == std::endian::little,
              "words and elements are sent as they lie");

constexpr size_t kChunkBytes = size_t{64} << 10;
constexpr size_t kMostTextBytes = size_t{64} << 10;
constexpr size_t kMostQuotedBytes = 60;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

ServerStream::ServerStream(int requests_fd, int replies_fd)
    : requests_fd_(requests_fd), replies_fd_(replies_fd), incoming_(kChunkBytes) {
  std::signal(SIGPIPE, SIG_IGN);
}

// A server that no longer reads may still have something to say, so it is the reading that fails.
void ServerStream::write_all(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(requests_fd_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return;
    if (count > 0) bytes = bytes.subspan(count);
  }
}

void ServerStream::flush() {
  write_all(outgoing_);
  outgoing_.clear();
}

void ServerStream::put(std::span<const std::byte> bytes) {
  if (bytes.size() < kChunkBytes) {
    outgoing_.insert(outgoing_.end(), bytes.begin(), bytes.end());
    return;
  }
  flush();
  write_all(bytes);
}

void ServerStream::put_words(std::span<const int64_t> words) {
  put_count(words.size());
  put(std::as_bytes(words));
}

void ServerStream::put_bytes(std::span<const std::byte> bytes) {
  put_count(bytes.size());
  put(bytes);
}

size_t ServerStream::read_some(std::span<std::byte> place) const {
  for (;;) {
    const ssize_t count = read(replies_fd_, place.data(), place.size());
    if (count > 0) return count;
    if (count == 0 || errno != EINTR) throw ServerGone();
  }
}

void ServerStream::refill() {
  if (unread_.empty()) unread_ = std::span(incoming_).first(read_some(incoming_));
}

void ServerStream::get(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (unread_.empty() && bytes.size() >= kChunkBytes) {
      bytes = bytes.subspan(read_some(bytes));
      continue;
    }
    refill();
    const size_t count = std::min(bytes.size(), unread_.size());
    std::copy_n(unread_.data(), count, bytes.data());
    unread_ = unread_.subspan(count);
    bytes = bytes.subspan(count);
  }
}

std::string ServerStream::quoted_unread() const {
  return printable(as_text(unread_).substr(0, kMostQuotedBytes));
}

// It is matched a byte at a time, so that a stray word with nothing after it is no hang.
std::string_view ServerStream::get_tag(std::initializer_list<std::string_view> tags) {
  for (std::string seen;;) {
    refill();
    const std::string longer = seen + static_cast<char>(unread_.front());
    const auto* tag =
        std::ranges::find_if(tags, [&](auto each) { return each.starts_with(longer); });
    if (tag == tags.end()) {
      throw ProtocolError(
          concat("sent \"", seen, quoted_unread(), "\" where a reply should begin"));
    }
    unread_ = unread_.subspan(1);
    if (*tag == longer) return *tag;
    seen = longer;
  }
}

int64_t ServerStream::get_word() {
  int64_t word = 0;
  get(std::as_writable_bytes(std::span(&word, 1)));
  return word;
}

int64_t ServerStream::get_word_in(int64_t least, int64_t most, std::string_view what) {
  const int64_t word = get_word();
  if (word < least || word > most) throw ProtocolError(concat("sent ", word, " as ", what));
  return word;
}

size_t ServerStream::get_count(size_t most, std::string_view what) {
  return get_word_in(0, static_cast<int64_t>(most), what);
}

std::vector<int64_t> ServerStream::get_words(size_t most, std::string_view what) {
  std::vector<int64_t> words(get_count(most, what));
  get(std::as_writable_bytes(std::span(words)));
  return words;
}

std::string ServerStream::get_text() {
  std::string text(get_count(kMostTextBytes, "the length of a string"), '\0');
  get(std::as_writable_bytes(std::span(text)));
  return text;
}

void ServerStream::expect_end() const {
  if (unread_.empty()) return;
  throw ProtocolError(concat("sent \"", quoted_unread(), "\" after the end of a reply"));
}

}  // namespace stridewise::suite
