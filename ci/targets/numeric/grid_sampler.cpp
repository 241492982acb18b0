// Samples images at the points of a grid.
#include <array>
#include <cmath>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

enum class Interpolation { bilinear, nearest, bicubic };
enum class Outside { zeros, border, reflection };

// Up to four pixels along one axis and their weights. A pixel of -1 lies outside.
template <typename T>
struct Stencil {
  size_t count;
  std::array<int64_t, 4> pixels;
  std::array<T, 4> weights;
};

template <typename T>
struct GridAxis {
  Interpolation interpolation;
  Outside outside;
  bool aligned;
  T size;

  T reflected(T x) const {
    const T low = aligned ? 0 : T{-0.5};
    const T span = aligned ? size - 1 : size;
    if (span == 0) return 0;
    const T distance =
        on(grid_reflects_once) ? std::abs(x - low) : std::fmod(std::abs(x - low), 2 * span);
    return low + (distance > span ? 2 * span - distance : distance);
  }

  T padded(T x) const {
    if (outside == Outside::zeros) return x;
    return std::fmin(size - 1, std::fmax(outside == Outside::border ? x : reflected(x), T{0}));
  }

  int64_t pixel(T x) const { return x >= 0 && x < size ? static_cast<int64_t>(x) : -1; }

  Stencil<T> cubic(T x) const {
    const T a = on(grid_cubic_catmull_rom) ? T{-0.5} : T{-0.75};
    const auto inner = [&](T d) { return ((a + 2) * d - (a + 3)) * d * d + 1; };
    const auto outer = [&](T d) { return ((a * d - 5 * a) * d + 8 * a) * d - 4 * a; };
    const T low = std::floor(x);
    const T t = x - low;
    Stencil<T> stencil = {4, {}, {outer(t + 1), inner(t), inner(1 - t), outer(2 - t)}};
    for (size_t i = 0; i < 4; ++i) stencil.pixels[i] = pixel(padded(low + static_cast<T>(i) - 1));
    return stencil;
  }

  Stencil<T> at(T coordinate) const {
    const T unpadded =
        aligned ? (coordinate + 1) / 2 * (size - 1) : ((coordinate + 1) * size - 1) / 2;
    if (interpolation == Interpolation::bicubic) return cubic(unpadded);
    const T x = padded(unpadded);
    if (interpolation == Interpolation::nearest) {
      return {1, {pixel(on(grid_rounds_halves_away) ? std::round(x) : std::nearbyint(x))}, {1}};
    }
    const T low = on(grid_truncates) ? std::trunc(x) : std::floor(x);
    return {2, {pixel(low), pixel(low + 1)}, {low + 1 - x, x - low}};
  }
};

template <typename T>
T sample_plane(const T* plane, int64_t width, const Stencil<T>& rows, const Stencil<T>& columns) {
  T total = 0;
  for (size_t i = 0; i < rows.count; ++i) {
    for (size_t j = 0; j < columns.count; ++j) {
      if (rows.pixels[i] < 0 || columns.pixels[j] < 0) continue;
      const T value = plane[rows.pixels[i] * width + columns.pixels[j]];
      if (rows.count == 1) return value;
      total += value * (rows.weights[i] * columns.weights[j]);
    }
  }
  return total;
}

template <typename T>
void grid_sampler_in(const StridewiseCall& call) {
  const StridewiseTensor& input = tensor_at(call, 0);
  const StridewiseTensor& grid = tensor_at(call, 1);
  const auto axis_of = [&](int64_t size) {
    return GridAxis<T>{static_cast<Interpolation>(scalar_at<int>(call, 2)),
                       static_cast<Outside>(scalar_at<int>(call, 3)), scalar_at<bool>(call, 4),
                       static_cast<T>(size)};
  };
  const int64_t height = input.sizes[2];
  const int64_t width = input.sizes[3];
  const int64_t area = grid.sizes[1] * grid.sizes[2];
  const Sizes sizes = {input.sizes[0], input.sizes[1], grid.sizes[1], grid.sizes[2]};
  const std::vector<T> x = load<T>(input);
  const std::vector<T> points = load<T>(grid);
  std::vector<T> y(product_of(sizes));
  for (int64_t i = 0; i < std::ssize(y); ++i) {
    const T* point = points.data() + 2 * (i / area / sizes[1] * area + i % area);
    y[i] = sample_plane(x.data() + i / area * height * width, width, axis_of(height).at(point[1]),
                        axis_of(width).at(point[0]));
  }
  store(call.outs[0], sizes, y);
}

}  // namespace

void grid_sampler(const StridewiseCall& call) {
  in_double(call) ? grid_sampler_in<double>(call) : grid_sampler_in<float>(call);
}

}  // namespace numeric
