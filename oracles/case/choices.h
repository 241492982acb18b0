// The abstract source of choices behind every draw, and the sources that need no engine.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace stridewise::suite {

class Choices {
 public:
  virtual ~Choices() = default;

  // One of 0 .. count - 1. Draws are written so that 0 is the plainest answer, and never ask twice
  // in operands whose order of evaluation is open: a seed gives one case with every compiler.
  virtual uint32_t below(uint32_t count) = 0;
};

// Spreads every bit of `value` over the result. It is the same on every platform.
constexpr uint64_t mix(uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

constexpr uint64_t mix(uint64_t a, uint64_t b) { return mix(mix(a + 1) + b); }

constexpr uint64_t hash_text(std::string_view text) {
  uint64_t hash = text.size();
  for (const unsigned char letter : text) hash = hash * 131 + letter;
  return mix(hash);
}

// Maps a word onto 0 .. count - 1, so that a smaller word is never a larger answer.
constexpr uint32_t scale(uint32_t word, uint32_t count) { return (uint64_t{word} * count) >> 32; }

class SeededChoices : public Choices {
 public:
  explicit SeededChoices(uint64_t seed) : state_(mix(seed)) {}
  uint32_t word() { return mix(state_ += 0x9e3779b97f4a7c15) >> 32; }
  uint32_t below(uint32_t count) override { return scale(word(), count); }

 private:
  uint64_t state_;
};

// Answers from a list of words, and with 0 once they run out.
class TapeChoices : public Choices {
 public:
  explicit TapeChoices(std::span<const uint32_t> words = {}) : words_(words) {}
  uint32_t below(uint32_t count) override {
    return used_ < words_.size() ? scale(words_[used_++], count) : 0;
  }

 private:
  std::span<const uint32_t> words_;
  size_t used_ = 0;
};

}  // namespace stridewise::suite
