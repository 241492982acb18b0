// Layer, group and batch normalisation.
#include <cmath>

#include "moments.h"
#include "operators.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
T inverse_deviation(T spread, T eps) {
  if (on(layer_norm_eps_outside)) return 1 / (std::sqrt(spread) + eps);
  if (on(group_norm_eps_as_floor)) return 1 / std::sqrt(std::max(spread, eps));
  return 1 / std::sqrt(spread + (on(batch_norm_fixed_eps) ? static_cast<T>(1e-5) : eps));
}

// The optional weight and bias, which follow each other in every norm's arguments.
template <typename T>
class Affine {
 public:
  Affine(const StridewiseCall& call, size_t weight_place) : dtype_(tensor_at(call, 0).dtype) {
    if (is_given(call, weight_place)) weights_ = load<T>(tensor_at(call, weight_place));
    if (is_given(call, weight_place + 1)) biases_ = load<T>(tensor_at(call, weight_place + 1));
  }

  T normalize(T x, T mean, T rstd, size_t channel) const {
    const T weight = weights_.empty() ? 1 : weights_[channel];
    const T bias = biases_.empty() ? 0 : biases_[channel];
    const T scale = rstd * weight;
    if (on(group_norm_folded, batch_norm_folded)) return x * scale + (bias - mean * scale);
    if (on(batch_norm_narrow_fold))
      return x * narrow(dtype_, scale) + narrow(dtype_, bias - mean * scale);
    return (x - mean) * rstd * weight + bias;
  }

 private:
  int32_t dtype_;
  std::vector<T> weights_;
  std::vector<T> biases_;
};

// Normalises consecutive rows, one for each element of `statistics`, and fills all three outs.
// The input's channels come round in turn, each for `channel_length` elements.
template <typename T>
void normalize_rows(const StridewiseCall& call, const Affine<T>& affine, const Sizes& statistics,
                    size_t channels, size_t channel_length) {
  const StridewiseTensor& input = tensor_at(call, 0);
  const T eps = scalar_at<T>(call, call.argument_count - 1);
  std::vector<T> x = load<T>(input);
  std::vector<T> means(product_of(statistics));
  std::vector<T> rstds(means.size());
  for (size_t row = 0; row < means.size(); ++row) {
    const size_t length = x.size() / means.size();
    const Moments<T> moments = moments_of(input.dtype, Row<T>(x).subspan(row * length, length));
    const T divisor = on(layer_norm_unbiased) && length > 1 ? moments.count - 1 : moments.count;
    means[row] = length == 0 ? 0 : moments.mean;  // as PyTorch has it
    rstds[row] = inverse_deviation(moments.squares / divisor, eps);
    for (size_t i = row * length; i < (row + 1) * length; ++i) {
      x[i] = affine.normalize(x[i], means[row], rstds[row], i / channel_length % channels);
    }
  }
  store(call.outs[0], sizes_of(input), x);
  store(call.outs[1], statistics, means);
  store(call.outs[2], statistics, rstds);
}

template <typename T>
void layer_norm(const StridewiseCall& call) {
  const Row<int64_t> shape(call.arguments[1].ints, call.arguments[1].count);
  Sizes statistics = sizes_of(tensor_at(call, 0));
  std::fill_n(statistics.rbegin(), shape.size(), 1);
  normalize_rows(call, Affine<T>(call, 2), statistics, product_of(shape), 1);
}

template <typename T>
void group_norm(const StridewiseCall& call) {
  const Sizes statistics = {call.arguments[3].integer, call.arguments[6].integer};
  normalize_rows(call, Affine<T>(call, 1), statistics, call.arguments[4].integer,
                 call.arguments[5].integer);
}

template <typename T>
void batch_norm(const StridewiseCall& call) {
  const Sizes sizes = sizes_of(tensor_at(call, 0));
  const size_t channel_length = product_of(Row<int64_t>(sizes).subspan(2));
  const Affine<T> affine(call, 1);
  const std::vector<T> means = load<T>(tensor_at(call, 3));
  std::vector<T> rstds = load<T>(tensor_at(call, 4));
  for (T& each : rstds) each = inverse_deviation(each, scalar_at<T>(call, 6));
  std::vector<T> x = load<T>(tensor_at(call, 0));
  for (size_t i = 0; i < x.size(); ++i) {
    const size_t channel = i / channel_length % means.size();
    x[i] = affine.normalize(x[i], means[channel], rstds[channel], channel);
  }
  store(call.outs[0], sizes, x);
  store<T>(call.outs[1], {0}, {});
  store<T>(call.outs[2], {0}, {});
}

template <typename T>
void norm_in(const StridewiseCall& call) {
  if (operator_is("native_layer_norm")) return layer_norm<T>(call);
  if (operator_is("native_group_norm")) return group_norm<T>(call);
  batch_norm<T>(call);
}

}  // namespace

void norm(const StridewiseCall& call) {
  in_double(call) ? norm_in<double>(call) : norm_in<float>(call);
}

}  // namespace numeric
