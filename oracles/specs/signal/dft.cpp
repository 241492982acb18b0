#include "oracles/specs/signal/dft.h"

#include <bit>
#include <numbers>

namespace stridewise::suite::specs {
namespace {

// exp(-2 pi i steps / turn)
std::complex<double> root_of_unity(uint64_t steps, uint64_t turn) {
  const double share = static_cast<double>(steps % turn) / static_cast<double>(turn);
  return std::polar(1.0, -2 * std::numbers::pi * (share > 0.5 ? share - 1 : share));
}

}  // namespace

Dft::Line::Line(int64_t size) : length(static_cast<size_t>(size)) {
  const size_t padded = std::has_single_bit(length) ? length : std::bit_ceil(2 * length - 1);
  for (size_t j = 0; j < padded / 2; ++j) roots.push_back(root_of_unity(j, padded));
  if (padded == length) return;
  kernel.resize(padded);
  for (uint64_t j = 0; j < length; ++j) {
    chirp.push_back(root_of_unity(j * j, 2 * uint64_t{length}));
    kernel[j] = kernel[(padded - j) % padded] = std::conj(chirp[j]) / static_cast<double>(padded);
  }
  by_halves(kernel);
}

// Cooley and Tukey's, in Stockham's order.
void Dft::Line::by_halves(Signal& x) const {
  const size_t half = x.size() / 2;
  Signal next(x.size());
  for (size_t run = 1; run <= half; run *= 2, x.swap(next)) {
    for (size_t j = 0; j < half; ++j) {
      const size_t start = j & ~(run - 1);
      next[start + j] = x[j] + x[j + half];
      next[start + j + run] = (x[j] - x[j + half]) * roots[start];
    }
  }
}

void Dft::Line::apply(Signal& x) const {
  if (chirp.empty()) return by_halves(x);
  for (size_t j = 0; j < length; ++j) x[j] *= chirp[j];
  x.resize(kernel.size());
  by_halves(x);
  for (size_t j = 0; j < x.size(); ++j) x[j] = std::conj(x[j] * kernel[j]);
  by_halves(x);
  x.resize(length);
  for (size_t j = 0; j < length; ++j) x[j] = std::conj(x[j]) * chirp[j];
}

Dft::Dft(const Ints& sizes) : lines_(sizes.begin(), sizes.end()) {}

void Dft::apply(Signal& block) const {
  size_t stride = block.size();
  for (const Line& line : lines_) {
    Signal x(line.length);
    stride /= line.length;
    for (size_t number = 0; number < block.size() / line.length; ++number) {
      const size_t first = number / stride * stride * line.length + number % stride;
      for (size_t j = 0; j < line.length; ++j) x[j] = block[first + j * stride];
      line.apply(x);
      for (size_t j = 0; j < line.length; ++j) block[first + j * stride] = x[j];
    }
  }
}

}  // namespace stridewise::suite::specs
