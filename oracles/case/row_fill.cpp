#include "oracles/case/row_fill.h"

#include <cmath>
#include <numbers>

#include "oracles/case/number.h"

namespace stridewise::suite {
namespace {

// One of 0 .. count - 1, from the byte of a word at `place` and those above it.
int pick(uint64_t word, int place, int count) {
  return static_cast<int>(scale(static_cast<uint32_t>(std::rotr(word, 8 * place + 40)), count));
}

int pick_between(uint64_t word, int place, int low, int high) {
  return low + pick(word, place, high - low + 1);
}

template <class Entry, size_t kCount>
Entry pick_from(uint64_t word, int place, const Entry (&list)[kCount]) {
  return list[pick(word, place, kCount)];
}

double signed_by(uint64_t word, double size) { return word % 2 == 0 ? size : -size; }

// From 0 up to 1.
double fraction(uint64_t word) { return static_cast<double>(mix(word) >> 11) * 0x1p-53; }

// The sum of four uniform numbers, which has a mean of 0 and a variance of 1.
double bell(uint64_t word) {
  const uint64_t total = word % 65536 + (word >> 16) % 65536 + (word >> 32) % 65536 + (word >> 48);
  return (static_cast<double>(total) - 131070.25) / 37837.2;
}

// Exponents past those of a normal double give its subnormals.
double times_two_to(double value, int exponent) {
  return value * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

double edge(uint64_t word, int bits, int most_exponent) {
  const double unit = power_of_two(-bits);
  const double largest = times_two_to(2 - 2 * unit, most_exponent);
  const double sizes[] = {0,
                          0,
                          1,
                          1,
                          2,
                          3,
                          0.5,
                          1.5,
                          2.5,
                          0.5 - unit / 2,
                          1 - unit,
                          1 + 2 * unit,
                          power_of_two(bits - 1) + 1,
                          power_of_two(bits - 1) - 0.5,
                          power_of_two(bits) + 2,
                          power_of_two(std::min(31, most_exponent)),
                          power_of_two(std::min(63, most_exponent)),
                          largest,
                          largest / 2,
                          times_two_to(1, 1 - most_exponent),
                          times_two_to(1, 2 - most_exponent - bits),
                          HUGE_VAL,
                          HUGE_VAL,
                          NAN};
  const double size = pick_from(word, 1, sizes);
  return std::isnan(size) ? size : signed_by(word, size);
}

// Where functions have zeros, poles and ends of their range, and approximations change branch.
double near_a_landmark(uint64_t word, int bits, int most_exponent) {
  using std::numbers::ln2;
  const double landmarks[] = {1,
                              1,
                              0.5 * pick_between(word, 2, 1, 24),
                              std::numbers::pi / 2 * pick_between(word, 2, 1, 8),
                              std::numbers::pi / 2 * pick_between(word, 2, 1, 4096),
                              power_of_two(pick_between(word, 2, -14, 15)),
                              ln2 * (most_exponent + 1),
                              ln2 * (most_exponent + 1) / 2,
                              ln2 * (most_exponent - 1),
                              ln2 * bits};
  const double step = signed_by(word >> 1, power_of_two(-pick_between(word, 3, 4, bits + 2)));
  const double nearness = 1 + step * (1 + fraction(word));
  return signed_by(word, pick_from(word, 1, landmarks) * nearness);
}

uint64_t integer_edge(uint64_t word, int bits) {
  constexpr int kPowers[] = {0, 0, 0, 1, 3, 4, 5, 6, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 63, 63};
  const uint64_t power = uint64_t{1} << std::min(pick_from(word, 1, kPowers), bits - 1);
  const uint64_t value = power + pick_between(word, 2, -1, 1);
  return word % 2 == 0 ? value : 0 - value;
}

}  // namespace

RowFill::RowFill(Fill fill, Dtype dtype, int64_t row_length)
    : fill_(fill),
      dtype_(dtype),
      part_(part_dtype(dtype)),
      length_(std::max<int64_t>(row_length, 1)),
      bits_(static_cast<int>(8 * element_bytes(part_))),
      most_exponent_(bits_ - 2),
      style_(mix(fill.seed / 16, fill.family)) {
  if (category(part_) != Category::Float) return;
  most_exponent_ = exponent_of(largest_finite(part_));
  bits_ -= static_cast<int>(std::bit_width(static_cast<unsigned>(most_exponent_))) + 1;
}

void RowFill::start_row(int64_t row) {
  row_ = row;
  row_word_ = mix(mix(fill_.seed, fill_.family), row);
  if (fill_.family != Fill::Sparse && fill_.family != Fill::Masked && fill_.family != Fill::Special)
    return;
  for (int i = 0; i < std::ssize(planted_); ++i) {
    const uint64_t word = mix(row_word_, i);
    const auto anywhere = static_cast<int64_t>(word % length_);
    const int64_t places[] = {0,        length_ - 1, length_ - 1, length_ - 1 - anywhere % 16,
                              anywhere, anywhere,    anywhere};
    planted_[i] = i > pick(row_word_, 0, 3) ? -1 : pick_from(word, 6, places);
  }
}

bool RowFill::is_planted(int64_t column) const {
  return column == planted_[0] || column == planted_[1] || column == planted_[2];
}

double RowFill::with_planted(int64_t column, uint64_t word) const {
  if (fill_.family == Fill::Sparse) return is_planted(column) ? bell(word) : 0;
  // A mask may as well hide the start of a row, or its end.
  const auto middle = static_cast<int64_t>(row_word_ % length_);
  const int shape = pick(style_, 0, 4);
  const bool shows = shape == 0   ? column <= middle
                     : shape == 1 ? column >= middle
                                  : is_planted(column);
  return shows ? bell(word) : -HUGE_VAL;
}

double RowFill::with_specials(int64_t column, uint64_t word) const {
  constexpr double kSpecials[] = {NAN, NAN, HUGE_VAL, -HUGE_VAL, -0.0, 0};
  const int shape = pick(row_word_, 1, 8);
  if (shape < 2) return bell(word);
  if (shape == 2) return pick_from(row_word_, 2, kSpecials);
  return is_planted(column) ? pick_from(word, 1, kSpecials) : bell(word);
}

// Some rows rise or fall, so that the greatest so far changes all the time, or never.
double RowFill::logit(int64_t column, uint64_t word) const {
  const double spread = power_of_two(pick_between(style_, 0, 1, std::min(most_exponent_ - 4, 10)));
  const double centre = spread * pick_between(style_, 1, -2, 2) * 4;
  const double slope = pick(style_, 2, 3) == 0 ? signed_by(row_word_, 2) : 0;
  const double place = static_cast<double>(column) / static_cast<double>(length_);
  const double distance = slope == 0 ? bell(word) : slope * place;
  return centre + spread * distance;
}

double RowFill::real(int64_t column, uint64_t word) const {
  // Some functions need positive numbers, and some kernels start their maximum at 0.
  const auto sided = [&](double value) {
    const int side = pick(style_, 7, 8);
    return side < 2 ? std::fabs(value) : side == 2 ? -std::fabs(value) : value;
  };
  const int least_exponent = 2 - most_exponent_ - bits_;
  switch (fill_.family) {
    case Fill::Plain: {
      const uint64_t number =
          (static_cast<uint64_t>(row_) * length_ + column) * 23 + fill_.seed * 17;
      const double size = static_cast<double>(number % 61 + 1) / (number % 2 == 0 ? 64 : 16);
      return number % 3 == 1 ? -size : size;
    }
    case Fill::Integers: {
      const int most = 1 << pick(style_, 0, 5);
      return sided(pick_between(word, 1, -most, most)) + 0.0;
    }
    case Fill::Uniform:
      return sided((2 * fraction(word) - 1) * power_of_two(pick(style_, 0, 11)));
    case Fill::Scaled: {
      const int most =
          pick(style_, 1, 2) == 0 ? most_exponent_ - 2 : std::min(most_exponent_ - 2, 16);
      return sided(times_two_to(bell(word), pick_between(style_, 0, -most - 4, most)));
    }
    case Fill::Wide: {
      const bool is_whole = pick(style_, 0, 2) == 0;
      const int exponent = is_whole ? pick_between(word, 2, least_exponent, most_exponent_)
                                    : pick_between(word, 2, std::max(least_exponent, -28),
                                                   std::min(most_exponent_, 24));
      return sided(signed_by(word, times_two_to(1 + fraction(word), exponent)));
    }
    case Fill::Offset: {
      const int ratio =
          pick_between(style_, 0, 2, std::max(std::min(bits_ - 1, most_exponent_ - 2), 2));
      const double mean = power_of_two(ratio) * (1 + fraction(row_word_));
      const double value = signed_by(style_, mean) + bell(word);
      return pick(style_, 1, 2) == 0 ? value : value * power_of_two(-ratio);
    }
    case Fill::Ties: {
      const double base = pick(style_, 0, 2) == 0 ? signed_by(style_, 1) : 4 * bell(style_);
      const int steps = pick(word, 1, 1 + pick(style_, 1, 3));
      return base * (1 + steps * power_of_two(1 - bits_));
    }
    case Fill::Cancelling: {
      // Each large term has its negative next to it, or half a row away.
      const int64_t half = std::max<int64_t>(length_ / 2, 1);
      const bool is_adjacent = pick(style_, 0, 2) == 0;
      const uint64_t pair = mix(row_word_, is_adjacent ? column / 2 : column % half);
      if (pick(pair, 7, 4) == 0) return bell(word);
      return signed_by(
          is_adjacent ? column : column / half,
          bell(pair) * power_of_two(pick(style_, 1, std::min(bits_ / 2, most_exponent_) + 1)));
    }
    case Fill::Factors:
      return signed_by(word, 1 + bell(word) / (4 + static_cast<double>(length_) / 8));
    case Fill::Sparse:
    case Fill::Masked:
      return with_planted(column, word);
    case Fill::Special:
      return with_specials(column, word);
    case Fill::Logits:
      return logit(column, word);
    case Fill::Edges:
      return edge(word, bits_, most_exponent_);
    case Fill::Near:
      return near_a_landmark(word, bits_, most_exponent_);
    default:
      return sided(bell(word));
  }
}

uint64_t RowFill::integer(int64_t column, uint64_t word) const {
  if (fill_.family == Fill::Edges || fill_.family == Fill::Near) return integer_edge(word, bits_);
  if (fill_.family == Fill::Offset)
    return integer_edge(style_, bits_) + pick_between(word, 1, -3, 3);
  if (fill_.family == Fill::Ties) return integer_edge(style_, bits_) + pick(word, 1, 2);
  if (fill_.family == Fill::Wide) {
    const uint64_t size = mix(word) >> (63 - pick(word, 1, bits_));
    return word % 2 == 0 ? size : 0 - size;
  }
  const bool is_fine = fill_.family == Fill::Plain || fill_.family == Fill::Normal ||
                       fill_.family == Fill::Sparse || fill_.family == Fill::Masked;
  double value = real(column, word) * (is_fine ? 16 : 1);
  if (std::isinf(value)) return wrapped(value > 0 ? highest(part_) : lowest(part_));
  if (std::isnan(value)) return 0;
  if (category(part_) == Category::Unsigned) value = std::fabs(value);
  // Away from zero, so that a divisor is 0 only where that is meant.
  const double whole = fill_.family == Fill::Factors ? std::round(value)
                       : value < 0                   ? std::floor(value)
                                                     : std::ceil(value);
  return static_cast<int64_t>(std::clamp(whole, -0x1p62, 0x1p62));
}

void RowFill::write(int64_t column, std::byte* bytes) const {
  for (int64_t i = 0, parts = part_count(dtype_); i < parts; ++i) {
    const uint64_t word = mix(row_word_ + 0x9e3779b97f4a7c15 * (column * parts + i + 1));
    const int64_t place = fill_.family == Fill::Plain ? column + 7 * i : column;
    const uint64_t bits = category(part_) == Category::Float
                              ? nearest_bits(real(place, word), part_)
                          : is_integer(part_) ? integer(place, word)
                                              : uint64_t{real(place, word) > 0};
    store_bits(bits, part_, bytes + i * element_bytes(part_));
  }
}

}  // namespace stridewise::suite
