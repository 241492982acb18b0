// The discrete Fourier transform in double, from which the bounds of the transforms start.
#pragma once

#include <complex>
#include <vector>

#include "oracles/case/integers.h"

namespace stridewise::suite::specs {

using Signal = std::vector<std::complex<double>>;

// X[k] = the sum over j of x[j] exp(-2 pi i j k / n), along each dimension of a block.
class Dft {
 public:
  explicit Dft(const Ints& sizes);

  // In place, on elements in row-major order. It takes about n log n steps for any n.
  void apply(Signal& block) const;

 private:
  // A length that is no power of two is made a convolution of one that is, after Bluestein.
  struct Line {
    explicit Line(int64_t size);
    void apply(Signal& x) const;
    void by_halves(Signal& x) const;

    size_t length;
    Signal roots;   // half a turn of them, for the power of two
    Signal chirp;   // exp(-pi i j^2 / n)
    Signal kernel;  // the transform of its conjugate
  };

  std::vector<Line> lines_;
};

}  // namespace stridewise::suite::specs
