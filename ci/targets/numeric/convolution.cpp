// Convolution by direct loops, by im2col and a matrix product, and in blocks of channels.
#include <cmath>

#include "convolution_shape.h"
#include "operators.h"

namespace numeric {
namespace {

using enum Kernel;
using Axis = ConvolutionAxis;

constexpr int64_t kInPadding = -1;
constexpr int64_t kChannelBlock = 8;
constexpr int64_t kColumnTile = 64;

// The input coordinate that a tap of the kernel reads for an output coordinate.
int64_t tap_source(const ConvolutionShape& shape, size_t dim, int64_t output, int64_t tap) {
  const Axis& axis = shape.axes[dim];
  if (shape.transposed) {
    const int64_t spread = output + axis.padding - tap * axis.dilation;
    const bool is_read =
        spread >= 0 && spread % axis.stride == 0 && spread / axis.stride < axis.input;
    return is_read ? spread / axis.stride : kInPadding;
  }
  const int64_t start = output * axis.stride - axis.padding;
  const int64_t source = start + tap * axis.dilation;
  const bool seems_inside = dim == 2 && start >= 0 && start + axis.kernel <= axis.input;
  if (on(conv_interior_undilated) && seems_inside) return source;
  return source >= 0 && source < axis.input ? source : kInPadding;
}

// For each tap, the place in an input channel that an output position reads.
void find_taps(const ConvolutionShape& shape, int64_t position, Sizes& taps) {
  const int64_t area = shape.all(&Axis::input);
  const bool is_pointwise = taps.size() == 1 && shape.all(&Axis::stride) == 1 && !shape.transposed;
  if (on(conv_pointwise_ignores_padding) && is_pointwise) {
    taps[0] = position < area ? position : kInPadding;
    return;
  }
  const auto output = shape.split(position, &Axis::output);
  for (int64_t tap = 0; tap < std::ssize(taps); ++tap) {
    const auto kernel = shape.split(tap, &Axis::kernel);
    int64_t place = 0;
    for (size_t dim = 0; dim < 3 && place != kInPadding; ++dim) {
      const int64_t source = tap_source(shape, dim, output[dim], kernel[dim]);
      place = source == kInPadding ? kInPadding : place * shape.axes[dim].input + source;
    }
    if (on(conv_offsets_in_16_bits) && place != kInPadding) place %= 65536;
    taps[tap] = place < area ? place : kInPadding;
  }
}

bool is_in_output_padding(const ConvolutionShape& shape, int64_t position) {
  const auto output = shape.split(position, &Axis::output);
  for (size_t dim = 0; dim < 3; ++dim) {
    if (output[dim] >= shape.axes[dim].output - shape.axes[dim].output_padding) return true;
  }
  return false;
}

template <typename T>
class Convolution {
 public:
  Convolution(const StridewiseCall& call, const ConvolutionShape& shape)
      : shape_(shape),
        dtype_(tensor_at(call, 0).dtype),
        area_(shape.all(&Axis::input)),
        positions_(shape.all(&Axis::output)),
        taps_(shape.all(&Axis::kernel)),
        x_(load<T>(tensor_at(call, 0))),
        w_(load<T>(on(conv_weight_as_contiguous) ? without_strides(tensor_at(call, 1))
                                                 : tensor_at(call, 1))),
        bias_(is_given(call, 2) ? load<T>(tensor_at(call, 2)) : std::vector<T>(shape.sizes[1])),
        y_(product_of(shape.sizes)) {}

  std::vector<T> run() {
    const bool by_columns =
        on(conv_im2col, conv_im2col_in_double, conv_stale_columns, conv_col2im_overwrites);
    for (int64_t image = 0; image < shape_.sizes[0] * shape_.groups; ++image) {
      if (!by_columns) {
        by_loops(image);
      } else if (shape_.transposed) {
        by_col2im(image);
      } else {
        by_im2col(image);
      }
    }
    return y_;
  }

 private:
  // An image is one group of one entry of the batch. Channels count from the group's first.
  T input(int64_t image, int64_t channel, int64_t place) const {
    if (on(conv_dilated_loses_group) && shape_.all(&Axis::dilation) > 1)
      image -= image % shape_.groups;
    return x_[(image * shape_.inputs + channel) * area_ + place];
  }

  T weight(int64_t image, int64_t out, int64_t channel, int64_t tap) const {
    const int64_t first = image % shape_.groups * shape_.inputs * shape_.outputs;
    const bool swapped =
        shape_.transposed && (shape_.groups == 1 || !on(conv_transposed_group_weights));
    const int64_t filter = swapped ? channel * shape_.outputs + out : out * shape_.inputs + channel;
    return w_[(first + filter) * std::ssize(taps_) + tap];
  }

  T bias(int64_t image, int64_t out) const {
    if (on(conv_bias_within_group)) return bias_[out];
    if (on(conv_tail_takes_first_biases) && out >= shape_.outputs / 16 * 16) out %= 16;
    return bias_[image % shape_.groups * shape_.outputs + out];
  }

  T& output(int64_t image, int64_t out, int64_t position) {
    return y_[(image * shape_.outputs + out) * positions_ + position];
  }

  int64_t image_read_by(int64_t image, int64_t out) const {
    if (!on(conv_depthwise_interleaves) || shape_.inputs != 1) return image;
    const int64_t group = image % shape_.groups;
    return image - group + (group * shape_.outputs + out) % shape_.groups;
  }

  // Adds the products of channels [first, last) to `total`, and skips the padding.
  T add_channels(T total, int64_t image, int64_t out, int64_t first, int64_t last) const {
    const int64_t source = image_read_by(image, out);
    for (int64_t tap = 0; tap < std::ssize(taps_); ++tap) {
      if (taps_[tap] == kInPadding) {
        if (on(conv_masks_by_multiplying) && area_ > 0) total += 0 * input(source, first, 0);
        continue;
      }
      for (int64_t channel = first; channel < last; ++channel) {
        const T x = input(source, channel, taps_[tap]);
        const T w = weight(image, out, channel, tap);
        total = on(conv_blocked) ? std::fma(x, w, total) : total + x * w;
        if (on(conv_narrow_accumulator)) total = narrow(dtype_, total);
      }
    }
    return total;
  }

  T in_blocks(int64_t image, int64_t out) const {
    T total = bias(image, out);
    for (int64_t first = 0; first < shape_.inputs; first += kChannelBlock) {
      const int64_t last = std::min(first + kChannelBlock, shape_.inputs);
      if (on(conv_loses_channel_tail) && first > 0 && last - first < kChannelBlock) break;
      if (on(conv_bias_in_each_panel) && first > 0 && first % 256 == 0) total += bias(image, out);
      total += add_channels(0, image, out, first, last);
      if (on(conv_narrow_between_blocks)) total = narrow(dtype_, total);
    }
    return total;
  }

  void by_loops(int64_t image) {
    const bool blocked = on(conv_blocked, conv_loses_channel_tail, conv_bias_in_each_panel,
                            conv_narrow_between_blocks);
    for (int64_t position = 0; position < positions_; ++position) {
      if (on(conv_output_padding_stays_zero) && is_in_output_padding(shape_, position)) continue;
      find_taps(shape_, position, taps_);
      for (int64_t out = 0; out < shape_.outputs; ++out) {
        output(image, out, position) =
            blocked ? in_blocks(image, out)
                    : add_channels(bias(image, out), image, out, 0, shape_.inputs);
      }
    }
  }

  // The column buffer holds one tile of output positions. The padding is multiplied as zeros.
  void by_im2col(int64_t image) {
    const int64_t taps = std::ssize(taps_);
    const int64_t depth = shape_.inputs * taps;
    std::vector<T> columns(std::min(kColumnTile, positions_) * depth);
    for (int64_t position = 0; position < positions_; ++position) {
      find_taps(shape_, position, taps_);
      T* column = columns.data() + position % kColumnTile * depth;
      for (int64_t k = 0; k < depth; ++k) {
        if (taps_[k % taps] != kInPadding) {
          column[k] = input(image, k / taps, taps_[k % taps]);
        } else if (!on(conv_stale_columns)) {
          column[k] = 0;
        }
      }
      for (int64_t out = 0; out < shape_.outputs; ++out) {
        const T* filter = w_.data() + (image % shape_.groups * shape_.outputs + out) * depth;
        T total = 0;
        for (int64_t k = 0; k < depth; ++k) total += filter[k] * column[k];
        output(image, out, position) = total + bias(image, out);
      }
    }
  }

  // Each input position is multiplied by all taps, and the products are added where they fall.
  void by_col2im(int64_t image) {
    ConvolutionShape forward = shape_;
    forward.transposed = false;
    bool overwrites = on(conv_col2im_overwrites);
    for (Axis& axis : forward.axes) {
      std::swap(axis.input, axis.output);
      overwrites = overwrites && axis.stride >= axis.kernel;
    }
    for (int64_t place = 0; place < area_; ++place) {
      find_taps(forward, place, taps_);
      for (int64_t row = 0; row < shape_.outputs * std::ssize(taps_); ++row) {
        const int64_t out = row / std::ssize(taps_);
        const int64_t tap = row % std::ssize(taps_);
        if (taps_[tap] == kInPadding) continue;
        T total = 0;
        for (int64_t channel = 0; channel < shape_.inputs; ++channel) {
          total += weight(image, out, channel, tap) * input(image, channel, place);
        }
        T& sum = output(image, out, taps_[tap]);
        sum = overwrites ? total : sum + total;
      }
    }
    for (int64_t i = 0; i < shape_.outputs * positions_; ++i) {
      output(image, i / positions_, i % positions_) += bias(image, i / positions_);
    }
  }

  ConvolutionShape shape_;
  int32_t dtype_;
  int64_t area_;       // of an input channel
  int64_t positions_;  // in an output channel
  Sizes taps_;         // of the current position
  std::vector<T> x_, w_, bias_, y_;
};

}  // namespace

void convolution(const StridewiseCall& call) {
  ConvolutionShape shape(call);
  if (product_of(shape.sizes) == 0) return resize(call.outs[0], shape.sizes);
  if (on(conv_one_dilation) && tensor_at(call, 0).rank > 3)
    shape.axes[2].dilation = shape.axes[1].dilation;
  if (in_double(call))
    return store(call.outs[0], shape.sizes, Convolution<double>(call, shape).run());
  store(call.outs[0], shape.sizes, Convolution<float>(call, shape).run());
}

}  // namespace numeric
