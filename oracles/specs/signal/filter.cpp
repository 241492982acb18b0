#include "oracles/specs/signal/filter.h"

namespace stridewise::suite::specs {
namespace {

double triangle(double distance) { return std::max(1 - distance, 0.0); }

double cubic(double distance) {
  constexpr double kA = -0.75;
  if (distance <= 1) return ((kA + 2) * distance - (kA + 3)) * distance * distance + 1;
  return distance < 2 ? kA * (distance - 1) * (distance - 2) * (distance - 2) : 0;
}

// Those within `radius`, whose weights are `shape` of the distance over `stretch`.
std::vector<Tap> taps_of(Position at, double radius, double (*shape)(double), double stretch,
                         double unit) {
  std::vector<Tap> taps;
  if (!(at.doubt < stretch / 2)) return taps;
  const auto last = static_cast<int64_t>(std::floor(at.value + at.doubt + radius));
  for (auto place = static_cast<int64_t>(std::ceil(at.value - at.doubt - radius)); place <= last;
       ++place) {
    const double weight = shape(std::fabs(static_cast<double>(place) - at.value) / stretch);
    taps.push_back({place, weight, std::fabs(weight) > 2 * at.doubt / stretch + 32 * unit});
  }
  return taps;
}

// `x` with a further error of `size` times `share`.
Interval widened_by(const Interval& x, double share, double size) {
  return share == 0 ? x : loosened(x, share / (2 * x.arithmetic->format->unit), size);
}

}  // namespace

Filter linear_filter(Position at, const Arithmetic& arithmetic) {
  const double unit = unit_of(arithmetic);
  return {taps_of(at, 1, triangle, 1, unit), at.doubt, 5 * unit};
}

// The usual polynomials have terms of up to 6, which cancel.
Filter cubic_filter(Position at, const Arithmetic& arithmetic) {
  const double unit = unit_of(arithmetic);
  return {taps_of(at, 2, cubic, 1, unit), 2.5 * at.doubt, 48 * unit};
}

Filter triangle_filter(Position at, double radius, int64_t size, const Arithmetic& arithmetic) {
  const double unit = unit_of(arithmetic);
  // Pixels are sought only within the image, however wide the triangle is.
  const double reach = std::min(radius, std::fabs(at.value) + static_cast<double>(size));
  std::vector<Tap> taps = taps_of(at, reach, triangle, radius, unit);
  std::erase_if(taps, [=](const Tap& tap) { return tap.place < 0 || tap.place >= size; });
  double total = 0;
  for (const Tap& tap : taps) total += tap.weight;
  const auto count = static_cast<double>(taps.size());
  const double moved = count * (at.doubt / radius + 8 * unit);
  if (!(moved < total / 2)) return {};
  for (Tap& tap : taps) tap.weight /= total;
  return {std::move(taps), moved / (total - moved), (count + 4) * unit};
}

Sample sample(const Plane& plane, const Filter& down, const Filter& across) {
  const Arithmetic& arithmetic = *plane.pixels.arithmetic;
  Sample result{Interval::anything(arithmetic)};
  if (down.taps.empty() || across.taps.empty()) return result;
  // The taps are no row of a kernel's, so no tail of them can be lost.
  Total total(arithmetic, 0);
  bool meets_non_finite = false;
  bool may_meet_infinity = false;
  for (const Tap& y : down.taps) {
    for (const Tap& x : across.taps) {
      const Interval pixel = plane.at(y.place, x.place);
      if (pixel.is_finite()) {
        result.least = std::min(result.least, pixel.low);
        result.most = std::max(result.most, pixel.high);
      } else {
        meets_non_finite = true;
      }
      const bool counts = pixel.is_finite() || (y.is_sure && x.is_sure);
      may_meet_infinity |= !counts && !pixel.is_nan();
      total.add(counts ? pixel * (y.weight * x.weight) : pixel.with(0));
    }
  }
  Interval& value = result.value = total.value();
  const double largest = std::max({-result.least, result.most, 0.0});
  const FloatFormat& format = *arithmetic.format;
  if (value.is_nan()) return result;
  if (may_meet_infinity || 4 * largest > format.largest) {
    value = value.unknown();
  } else if (value.is_finite() && largest > 0) {
    value = widened_by(value, down.drift + across.drift, result.most - result.least);
    value =
        widened_by(value, down.noise + across.noise, largest + format.least_normal / format.unit);
  }
  // An infinity gives NaN in a step, and anything that is not finite does with a weight of 0.
  value.may_be_nan |= meets_non_finite;
  return result;
}

}  // namespace stridewise::suite::specs
