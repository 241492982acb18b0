// The Fourier transform of real data: by radix 2, by its definition if short, or by Bluestein's
// chirp.
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
using Signal = std::vector<std::complex<T>>;

// exp(-2 pi i k / n)
template <typename T>
std::complex<T> root_of_unity(size_t k, size_t n) {
  const double angle = -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n);
  const double rounded = on(fft_float_angles) ? narrow(STRIDEWISE_FLOAT32, angle) : angle;
  return {static_cast<T>(std::cos(rounded)), static_cast<T>(std::sin(rounded))};
}

// The first `count` powers of the n-th root.
template <typename T>
Signal<T> twiddles(size_t count, size_t n) {
  Signal<T> table(count);
  for (size_t k = 0; k < count; ++k) {
    table[k] =
        on(fft_twiddle_recurrence) && k > 1 ? table[k - 1] * table[1] : root_of_unity<T>(k, n);
  }
  return table;
}

template <typename T>
Signal<T> by_definition(const Signal<T>& x) {
  const Signal<T> table = twiddles<T>(x.size(), x.size());
  Signal<T> y(x.size());
  for (size_t k = 0; k < x.size(); ++k) {
    for (size_t j = 0; j < x.size(); ++j) y[k] += x[j] * table[j * k % x.size()];
  }
  return y;
}

// Stockham's form, which needs no reversal of bits.
template <typename T>
Signal<T> by_radix_2(Signal<T> x) {
  const size_t half = x.size() / 2;
  const Signal<T> table = twiddles<T>(half, x.size());
  Signal<T> y(x.size());
  for (size_t run = 1; run <= half; run *= 2) {
    for (size_t i = 0; i < half; ++i) {
      const size_t start = i & ~(run - 1);
      y[i + start] = x[i] + x[i + half];
      y[i + start + run] = (x[i] - x[i + half]) * table[start];
    }
    x.swap(y);
  }
  return x;
}

template <typename T>
Signal<T> by_chirp(const Signal<T>& x) {
  const size_t n = x.size();
  const size_t padded = std::bit_ceil(2 * n - 1);
  Signal<T> chirp(n), a(padded), b(padded);
  for (size_t k = 0; k < n; ++k) {
    const size_t square =
        on(fft_chirp_squares_in_float) ? static_cast<size_t>(static_cast<float>(k * k)) : k * k;
    chirp[k] = root_of_unity<T>(square % (2 * n), 2 * n);
    a[k] = x[k] * chirp[k];
    b[k] = b[(padded - k) % padded] = std::conj(chirp[k]);
  }
  a = by_radix_2(a);
  b = by_radix_2(b);
  for (size_t k = 0; k < padded; ++k) a[k] = std::conj(a[k] * b[k]) / static_cast<T>(padded);
  a = by_radix_2(a);
  for (size_t k = 0; k < n; ++k) chirp[k] *= std::conj(a[k]);
  return chirp;
}

template <typename T>
Signal<T> spectrum_of(const Signal<T>& x) {
  if (std::has_single_bit(x.size())) return by_radix_2(x);
  return x.size() < 32 ? by_definition(x) : by_chirp(x);
}

template <typename Part, typename T>
void store_complex(StridewiseTensor& out, const Signal<T>& values) {
  auto* elements = static_cast<std::complex<Part>*>(out.data);
  const Offsets places = places_of(out);
  for (size_t i = 0; i < places.size(); ++i) elements[places[i]] = std::complex<Part>(values[i]);
}

template <typename T>
void fft_in(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const Sizes sizes = sizes_of(self);
  const std::vector<T> real = load<T>(self);
  Signal<T> x(real.begin(), real.end());
  Sizes kept = sizes;
  double points = 1;
  const Sizes dims = ints_at(call, 1);
  for (const int64_t each : dims) {
    const Rows rows = rows_along(sizes, wrap_dim(each, self.rank));
    points = (on(fft_scales_by_last_dim) ? 1 : points) * static_cast<double>(rows.length);
    Signal<T> line(rows.length);
    for (size_t start = 0; start < x.size(); start += rows.length) {
      for (size_t i = 0; i < rows.length; ++i) line[i] = x[rows.offsets[start + i]];
      line = spectrum_of(line);
      if (on(fft_odd_has_nyquist) && dims.size() == 1) line[rows.length / 2].imag(0);
      for (size_t i = 0; i < rows.length; ++i) x[rows.offsets[start + i]] = line[i];
    }
  }
  if (scalar_at<bool>(call, 3) && !dims.empty()) {
    int64_t& halved = kept[wrap_dim(dims.back(), self.rank)];
    halved = halved / 2 + 1;
  }
  const auto normalization = scalar_at<int64_t>(call, 2);
  const double divisor = normalization == 0 ? 1 : normalization == 1 ? std::sqrt(points) : points;
  Signal<T> y = x.empty() ? Signal<T>(product_of(kept)) : pick(x, walk(kept, strides_of(sizes)));
  for (std::complex<T>& each : y) each *= static_cast<T>(1 / divisor);
  StridewiseTensor& out = call.outs[0];
  resize(out, kept);
  out.dtype == STRIDEWISE_COMPLEX64 ? store_complex<float>(out, y) : store_complex<double>(out, y);
}

}  // namespace

void fft_r2c(const StridewiseCall& call) {
  in_double(call) ? fft_in<double>(call) : fft_in<float>(call);
}

}  // namespace numeric
