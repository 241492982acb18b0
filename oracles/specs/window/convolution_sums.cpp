#include "oracles/specs/window/convolution_sums.h"

namespace stridewise::suite::specs::convolution {
namespace {

bool spoils_zero(const Interval& factor) { return !factor.is_exact() && !factor.is_finite(); }

// A tensor, read once. Its first two dimensions number its planes.
struct Planes {
  Planes(Evaluation& evaluation, const Tensor& tensor)
      : reader(evaluation.read(tensor, tensor.dtype)),
        elements(reader.next_row(wrapped(tensor.numel()))),
        area(wrapped(product(std::span(tensor.sizes).subspan(2)))) {
    for (int64_t place = 0; place < elements.size(); ++place) {
      if (!spoils_zero(elements[place])) continue;
      non_finite.resize(elements.size() / area);
      ++non_finite[place / area];
    }
  }

  Reader reader;
  Row elements;
  int64_t area;
  Ints non_finite;  // how many each plane has; empty if there is none at all
};

// The planes first, first + step, and so on.
struct Stack {
  const Planes& planes;
  int64_t first;
  int64_t step = 1;
};

// The places of a product's two factors, each in its plane.
struct Pair {
  int64_t slid_over;
  int64_t sliding;
};

// Sums of products of the elements of two stacks, at pairs of places that are built axis by axis.
class Products {
 public:
  void restart() { pairs_.assign(1, {0, 0}); }

  // Adds an axis, along which the planes have these sizes. `pair` may give nothing for a number.
  template <class PairAt>
  void extend(Wide slid_over_size, Wide sliding_size, Range range, PairAt pair) {
    outer_.swap(pairs_);
    pairs_.clear();
    for (const Pair outer : outer_) {
      for (int64_t number = range.first; number < range.end; ++number) {
        if (const std::optional<Pair> inner = pair(number)) {
          pairs_.push_back({outer.slid_over * wrapped(slid_over_size) + inner->slid_over,
                            outer.sliding * wrapped(sliding_size) + inner->sliding});
        }
      }
    }
  }

  // An element of `sliding` that has no partner lies on padding, or between strides. A kernel may
  // pass over it, or multiply it by zero, which makes NaN of an infinity.
  Interval sum(int64_t depth, Stack slid_over, Stack sliding, const std::optional<Interval>& bias) {
    left_.resize(depth * pairs_.size());
    right_.resize(left_.size());
    int64_t non_finite = 0;
    for (int64_t level = 0, term = 0; level < depth; ++level) {
      const int64_t plane = sliding.first + level * sliding.step;
      const int64_t left_start = (slid_over.first + level * slid_over.step) * slid_over.planes.area;
      for (const Pair pair : pairs_) {
        left_[term] = slid_over.planes.elements[left_start + pair.slid_over];
        right_[term++] = sliding.planes.elements[plane * sliding.planes.area + pair.sliding];
      }
      if (!sliding.planes.non_finite.empty()) non_finite += sliding.planes.non_finite[plane];
    }
    const Arithmetic* arithmetic = sliding.planes.elements.arithmetic;
    Total total = dot({arithmetic, left_}, {arithmetic, right_});
    if (bias) total.add(*bias);
    // A kernel may add the sum to an out that it has cleared, which takes the sign from a zero.
    Interval value = either_zero(stored(total.value()));
    value.may_be_nan |= non_finite > 0 && non_finite > std::ranges::count_if(right_, spoils_zero);
    return value;
  }

 private:
  std::vector<Pair> pairs_;
  std::vector<Pair> outer_;
  std::vector<Interval> left_;
  std::vector<Interval> right_;
};

// Puts a result of these sizes pixel by pixel, since all the planes of a pixel have the same pairs.
template <class AddAxis, class Sum>
void put_by_pixel(Evaluation& evaluation, int64_t result, const Shape& sizes, AddAxis add_axis,
                  Sum sum) {
  if (product(sizes) == 0) return;
  const Ints pixels(sizes.begin() + 2, sizes.end());
  evaluation.set_order(result, with_dims_last(std::ssize(sizes), {0, 1}));
  Products products;
  Index at(std::ssize(pixels));
  for (Wide left = product(pixels); left > 0; --left, at.advance(pixels)) {
    products.restart();
    for (int64_t axis = 0; axis < at.rank(); ++axis) add_axis(products, axis, at[axis]);
    for (int64_t outer = 0; outer < sizes[0]; ++outer) {
      for (int64_t inner = 0; inner < sizes[1]; ++inner)
        evaluation.put(result, sum(products, outer, inner));
    }
  }
}

// It gives the channels' biases in turn, again and again.
auto biases_of(Evaluation& evaluation, const Tensor* bias, Dtype dtype) {
  return [reader = bias != nullptr ? std::optional(evaluation.read(*bias, dtype))
                                   : std::nullopt]() mutable {
    return reader ? std::optional(reader->next()) : std::nullopt;
  };
}

}  // namespace

Shape Geometry::image_sizes() const {
  Shape sizes{batch, Wide{groups} * channels};
  for (const Axis& axis : axes) sizes.push_back(axis.size);
  return sizes;
}

Shape Geometry::feature_sizes() const {
  Shape sizes{batch, Wide{groups} * filters};
  for (const Axis& axis : axes) sizes.push_back(axis.windows);
  return sizes;
}

Wide Geometry::steps() const {
  Wide weights = Wide{groups} * filters * channels;
  Wide windows = batch;
  for (const Axis& axis : axes) {
    weights = times(weights, axis.taps);
    windows = times(windows, axis.windows);
  }
  const Wide elements = product(image_sizes()) + product(feature_sizes()) + weights;
  return std::max(times(weights, windows), times(elements, sizeof(Interval)));
}

// features[n, f, window] = bias[f] + the sum of image[n, c, position] * weight[f, c, tap].
void put_features(Evaluation& evaluation, int64_t result, const Geometry& geometry,
                  const Tensor& image, const Tensor& weight, const Tensor* bias) {
  const Planes pixels(evaluation, image);
  const Planes weights(evaluation, weight);
  auto next_bias = biases_of(evaluation, bias, image.dtype);
  const int64_t channels = geometry.channels;
  put_by_pixel(
      evaluation, result, geometry.feature_sizes(),
      [&](Products& products, int64_t number, int64_t window) {
        const Axis& axis = geometry.axes[number];
        products.extend(axis.size, axis.taps, axis.taps_inside(window), [&](int64_t tap) {
          return Pair{wrapped(axis.position(window, tap)), tap};
        });
      },
      [&](Products& products, int64_t n, int64_t filter) {
        const int64_t group = n * geometry.groups + filter / geometry.filters;
        return products.sum(channels, {pixels, group * channels}, {weights, filter * channels},
                            next_bias());
      });
}

// image[n, c, position] = bias[c] + the sum of features[n, f, window] * weight[f, c, tap].
void put_image(Evaluation& evaluation, int64_t result, const Geometry& geometry,
               const Tensor& features, const Tensor& weight, const Tensor* bias) {
  const Planes windows(evaluation, features);
  const Planes weights(evaluation, weight);
  auto next_bias = biases_of(evaluation, bias, features.dtype);
  const int64_t channels = geometry.channels;
  const int64_t filters = geometry.filters;
  put_by_pixel(
      evaluation, result, geometry.image_sizes(),
      [&](Products& products, int64_t number, int64_t position) {
        const Axis& axis = geometry.axes[number];
        const Range spanning = landing_in(axis.extent(), axis.position(0, axis.taps - 1) - position,
                                          axis.stride, axis.windows);
        products.extend(axis.windows, axis.taps, spanning, [&](int64_t window) {
          const Wide distance = position - axis.position(window, 0);
          return distance % axis.dilation == 0
                     ? std::optional(Pair{window, wrapped(distance / axis.dilation)})
                     : std::nullopt;
        });
      },
      [&](Products& products, int64_t n, int64_t channel) {
        const int64_t group = channel / channels;
        return products.sum(filters, {windows, (n * geometry.groups + group) * filters},
                            {weights, group * filters * channels + channel % channels, channels},
                            next_bias());
      });
}

// weight[f, c, tap] = the sum of image[n, c, position] * features[n, f, window].
void put_weight(Evaluation& evaluation, int64_t result, const Geometry& geometry,
                const Tensor& image, const Tensor& features) {
  const Planes pixels(evaluation, image);
  const Planes windows(evaluation, features);
  Shape sizes{features.sizes[1], geometry.channels};
  for (const Axis& axis : geometry.axes) sizes.push_back(axis.taps);
  put_by_pixel(
      evaluation, result, sizes,
      [&](Products& products, int64_t number, int64_t tap) {
        const Axis& axis = geometry.axes[number];
        // An empty batch may have windows past counting.
        const Range inside = landing_in(axis.size, axis.position(0, tap), axis.stride,
                                        geometry.batch > 0 ? axis.windows : 0);
        products.extend(axis.size, axis.windows, inside, [&](int64_t window) {
          return Pair{wrapped(axis.position(window, tap)), window};
        });
      },
      [&](Products& products, int64_t filter, int64_t channel) {
        const int64_t first = filter / geometry.filters * geometry.channels;
        return products.sum(geometry.batch, {pixels, first + channel, image.sizes[1]},
                            {windows, filter, features.sizes[1]}, std::nullopt);
      });
}

void put_channel_sums(Evaluation& evaluation, int64_t result, const Tensor& tensor) {
  const int64_t channels = tensor.sizes[1];
  Reader reader = evaluation.read(tensor, tensor.dtype,
                                  with_inserted(without(ascending(tensor.rank()), 1), 0, 1));
  for (int64_t channel = 0; channel < channels; ++channel)
    evaluation.put(result, sum(reader.next_row(wrapped(tensor.numel() / channels))));
}

}  // namespace stridewise::suite::specs::convolution
