// The four basic operations on complex numbers.
#pragma once

#include "oracles/interval/logic.h"

namespace stridewise::suite {

// C++, C and PyTorch differ on infinite parts, and on the signs of zeros, so those have no verdict.
struct Complex {
  Interval real;
  Interval imaginary;

  bool is_finite() const { return real.is_finite() && imaginary.is_finite(); }
  Complex unknown() const {
    return {real.unknown().from(imaginary), imaginary.unknown().from(real)};
  }
  Complex settled() const {
    return is_finite() ? Complex{either_zero(real), either_zero(imaginary)} : unknown();
  }
};

inline Complex conjugate(const Complex& z) { return {z.real, -z.imaginary}; }
inline Complex operator-(const Complex& z) {
  return {either_zero(-z.real), either_zero(-z.imaginary)};
}

inline Complex operator+(const Complex& a, const Complex& b) {
  return Complex{a.real + b.real, a.imaginary + b.imaginary}.settled();
}

inline Complex operator-(const Complex& a, const Complex& b) { return a + -b; }

inline Complex operator*(const Complex& a, const Complex& b) {
  return Complex{a.real * b.real - a.imaginary * b.imaginary,
                 a.real * b.imaginary + a.imaginary * b.real}
      .settled();
}

// Smith's method errs by a few roundings of the whole quotient, in each part.
inline Complex operator/(const Complex& a, const Complex& b) {
  const Complex top = a * conjugate(b);
  const Interval bottom = square(b.real) + square(b.imaginary);
  const Complex ratio = Complex{top.real / bottom, top.imaginary / bottom}.settled();
  const double size = std::max(ratio.real.magnitude(), ratio.imaginary.magnitude());
  return {loosened(ratio.real, 4, size), loosened(ratio.imaginary, 4, size)};
}

inline Interval equal(const Complex& a, const Complex& b) {
  return equal(a.real, b.real) & equal(a.imaginary, b.imaginary);
}

inline Complex where(const Interval& truth, const Complex& a, const Complex& b) {
  return {where(truth, a.real, b.real), where(truth, a.imaginary, b.imaginary)};
}

}  // namespace stridewise::suite
