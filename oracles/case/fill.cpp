#include "oracles/case/fill.h"

#include <cmath>

#include "oracles/case/choices.h"
#include "oracles/case/number.h"

namespace stridewise::suite {
namespace {

// Several small choices from one well-mixed word.
class Digits {
 public:
  explicit Digits(uint64_t word) : word_(word) {}
  uint64_t below(uint64_t count) { return mix(word_ += 0x9e3779b97f4a7c15) % count; }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }

 private:
  uint64_t word_;
};

// The numbers that a dtype can hold. An integer type is one whose numbers are all subnormal.
struct Grid {
  int precision;
  int least_exponent;  // of a normal number
  int most_exponent;
};

// float16 and bfloat16 twice, since most conversions are to those; the four float8s; the integers;
// and float32.
constexpr Grid kGrids[] = {{11, -14, 15}, {8, -126, 127}, {11, -14, 15},  {8, -126, 127},
                           {3, -14, 15},  {4, -6, 8},     {3, -15, 15},   {4, -7, 7},
                           {8, 7, 7},     {16, 15, 15},   {24, -126, 127}};

// Half way between two neighbours of a grid, or now and then on one.
double point_of(const Grid& grid, Digits& digits) {
  const uint64_t count = uint64_t{1} << (grid.precision - 1);
  const uint64_t ends[] = {0, 1, 2, count - 1, count - 2};
  const uint64_t fraction = digits.below(2) == 0 ? ends[digits.below(5)] : digits.below(count);
  const uint64_t place = digits.below(8);
  const bool is_subnormal = place < 2;
  const int exponent = place < 3    ? grid.least_exponent
                       : place == 3 ? grid.most_exponent
                                    : digits.between(grid.least_exponent, grid.most_exponent);
  const uint64_t halves = 2 * (fraction + (is_subnormal ? 0 : count)) + (digits.below(8) > 0);
  return std::ldexp(static_cast<double>(halves), exponent - grid.precision);
}

// 0, 1, or a higher bit that rounding must not lose, in either direction.
uint64_t nudge(Digits& digits, int most_bits) {
  const uint64_t kind = digits.below(4);
  const uint64_t step = kind == 0 ? 0 : kind < 3 ? 1 : uint64_t{1} << digits.below(most_bits);
  return digits.below(2) == 0 ? step : 0 - step;
}

uint64_t float_beside_a_tie(Dtype dtype, Digits& digits) {
  const int64_t width = element_bytes(dtype);
  const Grid& grid = kGrids[digits.below(std::size(kGrids) - (width == 8 ? 0 : 1))];
  const uint64_t bits = nearest_bits(point_of(grid, digits), dtype);
  const uint64_t sign = uint64_t{1} << (8 * width - 1);
  const uint64_t magnitude = (bits + nudge(digits, width == 8 ? 40 : width == 4 ? 12 : 1)) % sign;
  return magnitude + sign * digits.below(2);
}

uint64_t integer_beside_a_tie(Dtype dtype, Digits& digits) {
  constexpr int kPrecisions[] = {3, 4, 8, 11, 24, 53};
  const int bits = digits.between(2, static_cast<int>(8 * element_bytes(dtype)));
  const int precision = std::min(kPrecisions[digits.below(6)], bits - 1);
  const uint64_t count = uint64_t{1} << (precision - 1);
  const uint64_t fraction = digits.below(4) == 0 ? count - 1 : digits.below(count);
  const uint64_t tie = (2 * (count + fraction) + 1) << (bits - precision - 1);
  const uint64_t value = tie + nudge(digits, bits - precision);
  return digits.below(2) == 0 ? value : 0 - value;
}

uint64_t filled_bits(const Fill& fill, uint64_t number, Dtype dtype) {
  if (fill.family == Fill::Ascending) return dtype == Dtype::Bool ? number % 2 : number;
  const uint64_t word = mix(number, 1);
  if (dtype == Dtype::Bool) return word % 2 * (fill.family == Fill::Bytes ? 1 + word / 2 % 255 : 1);
  if (fill.family != Fill::Rounding || category(dtype) == Category::Unknown) return word;
  Digits digits(word);
  return is_integer(dtype) ? integer_beside_a_tie(dtype, digits)
                           : float_beside_a_tie(dtype, digits);
}

}  // namespace

void Fill::write(int64_t position, Dtype dtype, std::byte* bytes) const {
  const Dtype part = part_dtype(dtype);
  for (int64_t i = 0, parts = part_count(dtype); i < parts; ++i) {
    store_bits(filled_bits(*this, (static_cast<uint64_t>(seed) + position) * parts + i, part), part,
               bytes + i * element_bytes(part));
  }
}

int64_t Fill::index(int64_t position, int64_t bound) const {
  const uint64_t number = static_cast<uint64_t>(seed) + position;
  const uint64_t word = family == Ascending ? number : mix(number, 1);
  return static_cast<int64_t>(word % std::max<int64_t>(bound, 1));
}

}  // namespace stridewise::suite
