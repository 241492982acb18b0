// Bilinear and nearest resizing of the last two dims.
#include <cmath>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

struct ResizeAxis {
  int64_t input, output;
  double factor;  // as given, or 0

  // Input elements for each output element.
  template <typename T>
  T step() const {
    return factor > 0 ? static_cast<T>(1 / factor) : static_cast<T>(input) / static_cast<T>(output);
  }
};

ResizeAxis resize_axis(const StridewiseCall& call, size_t dim) {
  const int64_t input = tensor_at(call, 0).sizes[2 + dim];
  if (is_given(call, 1)) return {input, entry_at(call, 1, dim), 0};
  const double* factors = call.arguments[call.argument_count - 1].reals;
  const auto output = static_cast<int64_t>(static_cast<double>(input) * factors[dim]);
  return {input, output,
          on(bilinear_ignores_factors) ? 0 : factors[on(nearest_one_factor) ? 0 : dim]};
}

template <typename T>
struct Blend {
  int64_t low, high;
  T share;  // of `high`

  T of(T a, T b) const { return (1 - share) * a + share * b; }
};

template <typename T>
Blend<T> blend_at(const ResizeAxis& axis, int64_t output, bool align_corners, int32_t dtype) {
  if (axis.input == axis.output) return {output, output, 0};
  const auto place = static_cast<T>(output);
  T source = axis.step<T>() * (place + T{0.5}) - T{0.5};
  if (align_corners) {
    const bool divides = axis.output > 1 || on(bilinear_single_output_divides);
    source = divides ? static_cast<T>(axis.input - 1) / static_cast<T>(axis.output - 1) * place : 0;
  }
  if (source < 0 && !on(bilinear_extrapolates)) source = 0;
  if (on(bilinear_narrow_coordinates)) source = narrow(dtype, source);
  const int64_t low =
      std::isfinite(source) ? std::min(static_cast<int64_t>(source), axis.input - 1) : 0;
  return {low, std::min(low + 1, axis.input - 1), std::min<T>(source - static_cast<T>(low), 1)};
}

template <typename T>
void bilinear_in(const StridewiseCall& call) {
  const StridewiseTensor& input = tensor_at(call, 0);
  const ResizeAxis height = resize_axis(call, 0);
  const ResizeAxis width = resize_axis(call, 1);
  const bool aligned = scalar_at<bool>(call, 2);
  const Sizes sizes = {input.sizes[0], input.sizes[1], height.output, width.output};
  const std::vector<T> x = load<T>(input);
  std::vector<T> y(product_of(sizes));
  for (int64_t i = 0; i < std::ssize(y); ++i) {
    const T* plane = x.data() + i / width.output / height.output * height.input * width.input;
    const Blend<T> rows =
        blend_at<T>(height, i / width.output % height.output, aligned, input.dtype);
    const Blend<T> columns = blend_at<T>(width, i % width.output, aligned, input.dtype);
    const auto along = [&](int64_t row) {
      return columns.of(plane[row * width.input + columns.low],
                        plane[row * width.input + columns.high]);
    };
    y[i] = rows.of(along(rows.low), along(rows.high));
  }
  store(call.outs[0], sizes, y);
}

int64_t nearest_source(const ResizeAxis& axis, int64_t output) {
  if (on(nearest_shortcuts) && axis.output == axis.input) return output;
  if (on(nearest_shortcuts) && axis.output == 2 * axis.input) return output / 2;
  const auto step = axis.step<float>();
  const int64_t source = on(nearest_fixed_point_step)
                             ? output * static_cast<int64_t>(step * 65536) / 65536
                             : static_cast<int64_t>(static_cast<float>(output) * step);
  return std::min(source, axis.input - 1);
}

}  // namespace

void upsample_bilinear(const StridewiseCall& call) {
  in_double(call) ? bilinear_in<double>(call) : bilinear_in<float>(call);
}

void upsample_nearest(const StridewiseCall& call) {
  const StridewiseTensor& input = tensor_at(call, 0);
  const ResizeAxis height = resize_axis(call, 0);
  const ResizeAxis width = resize_axis(call, 1);
  const Sizes sizes = {input.sizes[0], input.sizes[1], height.output, width.output};
  Offsets sources(product_of(sizes));
  for (int64_t i = 0; i < std::ssize(sources); ++i) {
    const int64_t row = i / width.output / height.output * height.input +
                        nearest_source(height, i / width.output % height.output);
    sources[i] = row * width.input + nearest_source(width, i % width.output);
  }
  store(call.outs[0], sizes, gather<Bits>(input, sources));
}

}  // namespace numeric
