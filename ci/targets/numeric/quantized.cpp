// The operators of quantized_decomposed.
#include <cmath>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
double quantized_steps(T x, double scale, double zero_point) {
  const T steps = on(quantize_divides) ? x / static_cast<T>(scale) : x * static_cast<T>(1 / scale);
  if (on(quantize_rounds_halves_away)) return std::round(steps) + zero_point;
  if (on(quantize_shifts_first)) return std::nearbyint(steps + zero_point);
  // x86 converts whatever does not fit to the lowest integer.
  if (on(quantize_converts_first) && std::abs(steps) >= 0x1p31) return -0x1p31;
  return std::nearbyint(steps) + zero_point;
}

int64_t nibble_at(const Sizes& bytes, int64_t row, int64_t column, int64_t width) {
  const bool swapped = on(embedding_4bit_swaps_tail) && width > 32 && column >= width / 32 * 32;
  const int64_t byte = bytes[(row * width + column) / 2];
  return ((column % 2 == 0) != swapped ? byte >> 4 : byte) & 15;
}

}  // namespace

void quantize(const StridewiseCall& call) {
  const StridewiseTensor& input = tensor_at(call, 0);
  const auto scale = scalar_at<double>(call, 1);
  const auto zero_point = scalar_at<double>(call, 2);
  auto low = scalar_at<double>(call, 3);
  if (on(quantize_clamps_to_dtype) && low == -127) low = -128;
  std::vector<double> x = load<double>(input);
  for (double& each : x) {
    const double steps = in_double(call)
                             ? quantized_steps(each, scale, zero_point)
                             : quantized_steps(static_cast<float>(each), scale, zero_point);
    each = std::fmin(std::fmax(steps, low), scalar_at<double>(call, 4));
  }
  store(call.outs[0], sizes_of(input), x);
}

void dequantize(const StridewiseCall& call) {
  const StridewiseTensor& input = tensor_at(call, 0);
  const Sizes sizes = sizes_of(input);
  const Sizes q = load<int64_t>(input);
  const std::vector<double> scales = load<double>(tensor_at(call, 1));
  const Sizes zero_points =
      is_given(call, 2) ? load<int64_t>(tensor_at(call, 2)) : Sizes(scales.size());
  const size_t axis = wrap_dim(scalar_at<int64_t>(call, 3), input.rank);
  const int64_t stride =
      on(dequantize_channel_by_memory) ? input.strides[axis] : strides_of(sizes)[axis];
  std::vector<double> y(q.size());
  for (size_t i = 0; i < q.size(); ++i) {
    const size_t channel = i / stride % sizes[axis];
    int64_t steps = q[i] - zero_points[channel];
    if (on(dequantize_subtracts_in_8_bits) && input.dtype == STRIDEWISE_INT8)
      steps = ((steps + 128) & 255) - 128;
    const double scale =
        on(dequantize_narrow_scale) ? narrow(call.outs[0].dtype, scales[channel]) : scales[channel];
    y[i] = static_cast<double>(steps) * scale;
  }
  store(call.outs[0], sizes, y);
}

void choose_qparams(const StridewiseCall& call) {
  const std::vector<float> x = load<float>(tensor_at(call, 0));
  const auto quant_min = scalar_at<double>(call, 1);
  const auto quant_max = scalar_at<double>(call, 2);
  float low = on(qparams_leave_out_zero) && !x.empty() ? x[0] : 0;
  float high = low;
  for (const float each : on(qparams_lose_tail) ? whole_blocks<float>(x, 16) : Row<float>(x)) {
    low = std::isnan(each) ? each : std::min(low, each);
    high = std::max(high, each);
  }
  const double exact = (double{high} - low) / (quant_max - quant_min);
  const double scale = std::max(exact, scalar_at<double>(call, 3));
  const double steps =
      on(qparams_truncate_zero_point) ? std::trunc(low / scale) : std::nearbyint(low / scale);
  const double zero_point = std::fmin(std::fmax(quant_min - steps, quant_min), quant_max);
  store(call.outs[0], Sizes(call.outs[0].rank, 1), std::vector<double>{scale});
  store(call.outs[1], Sizes(call.outs[1].rank, 1), std::vector<double>{zero_point});
}

void embedding_4bit(const StridewiseCall& call) {
  const StridewiseTensor& weight_scales = tensor_at(call, 1);
  const Sizes bytes = load<int64_t>(tensor_at(call, 0));
  const std::vector<float> scales = load<float>(weight_scales);
  const std::vector<float> zero_points =
      is_given(call, 2) ? load<float>(tensor_at(call, 2)) : std::vector<float>(scales.size());
  const Sizes indices = load<int64_t>(tensor_at(call, 5));
  const int64_t width = 2 * tensor_at(call, 0).sizes[1];
  const int64_t groups = weight_scales.rank == 2 ? weight_scales.sizes[1] : 1;
  Sizes sizes = sizes_of(tensor_at(call, 5));
  sizes.push_back(width);
  std::vector<float> y(product_of(sizes));
  for (int64_t i = 0; i < std::ssize(y); ++i) {
    const int64_t row = indices[i / width];
    const int64_t column = i % width;
    const int64_t group =
        row * groups +
        (on(embedding_4bit_group_per_byte) ? column / 2 * 2 : column) / (width / groups);
    const float zero_point = zero_points[on(embedding_4bit_zero_point_per_row) ? row : group];
    y[i] =
        (static_cast<float>(nibble_at(bytes, row, column, width) - 8) - zero_point) * scales[group];
  }
  store(call.outs[0], sizes, y);
}

}  // namespace numeric
