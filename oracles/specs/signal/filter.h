// A sample of an image as a weighted sum of its pixels, at a position that a kernel has rounded.
#pragma once

#include "oracles/interval/rows.h"

namespace stridewise::suite::specs {

// A position along one axis, where pixel i lies at i, and how far off a kernel may have it.
struct Position {
  double value = 0;
  double doubt = 0;
};

// The place of a pixel of padding that holds zero.
constexpr int64_t kOutside = -1;

struct Tap {
  int64_t place;
  double weight;
  bool is_sure;  // no kernel has a weight of 0 for it
};

// The weights along one axis. It has a tap for every pixel that a kernel may read, also with a
// weight of 0; or none, if the position is too doubtful for a verdict.
struct Filter {
  std::vector<Tap> taps;
  double drift = 0;  // the error that a doubtful position makes, relative to the pixels' spread
  double noise = 0;  // that of the weights' own roundings, relative to the largest pixel
};

// What one rounding may cost, in a kernel and here together.
inline double unit_of(const Arithmetic& arithmetic) {
  return arithmetic.format->unit + kFloat64.unit;
}

// The taps of these two may lie outside the image. The cubic is Keys's, with A = -0.75.
Filter linear_filter(Position at, const Arithmetic& arithmetic);
Filter cubic_filter(Position at, const Arithmetic& arithmetic);

// A triangle that reaches `radius` each way, cut to `size` pixels, and scaled to a sum of 1.
Filter triangle_filter(Position at, double radius, int64_t size, const Arithmetic& arithmetic);

// One channel of one image, in row-major order.
struct Plane {
  Row pixels;
  int64_t width;

  Interval at(int64_t y, int64_t x) const {
    return y == kOutside || x == kOutside ? Interval::point(0, *pixels.arithmetic)
                                          : pixels[y * width + x];
  }
};

struct Sample {
  Interval value;
  double least = kInfinity;  // of the finite pixels under the taps
  double most = -kInfinity;
};

// By one axis after the other or by both at once, and by weights or by steps a + t (b - a).
Sample sample(const Plane& plane, const Filter& down, const Filter& across);

}  // namespace stridewise::suite::specs
