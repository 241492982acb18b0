// Describes a convolution of one to three spatial dims as one of three.
#pragma once

#include <array>

#include "shapes.h"

namespace numeric {

struct ConvolutionAxis {
  int64_t input = 1;
  int64_t kernel = 1;
  int64_t output = 1;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;
  int64_t output_padding = 0;
};

struct ConvolutionShape {
  explicit ConvolutionShape(const StridewiseCall& call)
      : transposed(scalar_at<bool>(call, 6)), groups(scalar_at<int64_t>(call, 8)) {
    const StridewiseTensor& input = tensor_at(call, 0);
    const StridewiseTensor& weight = tensor_at(call, 1);
    inputs = input.sizes[1] / groups;
    outputs = transposed ? weight.sizes[1] : weight.sizes[0] / groups;
    // PyTorch gives no channels for an input that has none.
    sizes = {input.sizes[0], inputs == 0 ? 0 : outputs * groups};
    for (size_t dim = 0; dim + 2 < input.rank; ++dim) {
      ConvolutionAxis& axis = axes[dim + 5 - input.rank];
      axis = {.input = input.sizes[dim + 2],
              .kernel = weight.sizes[dim + 2],
              .stride = entry_at(call, 3, dim, 1),
              .padding = entry_at(call, 4, dim),
              .dilation = entry_at(call, 5, dim, 1),
              .output_padding = transposed ? entry_at(call, 7, dim) : 0};
      const int64_t reach = axis.dilation * (axis.kernel - 1) + 1 - 2 * axis.padding;
      axis.output = transposed ? (axis.input - 1) * axis.stride + reach + axis.output_padding
                               : (axis.input - reach) / axis.stride + 1;
      sizes.push_back(axis.output);
    }
  }

  // The product of a field over the axes.
  int64_t all(int64_t ConvolutionAxis::* field) const {
    return axes[0].*field * (axes[1].*field) * (axes[2].*field);
  }

  // The coordinates of a position in the input, the kernel or the output.
  std::array<int64_t, 3> split(int64_t position, int64_t ConvolutionAxis::* field) const {
    const int64_t row = position / (axes[2].*field);
    return {row / (axes[1].*field), row % (axes[1].*field), position % (axes[2].*field)};
  }

  bool transposed;
  int64_t groups;
  int64_t inputs = 0;   // channels in a group
  int64_t outputs = 0;  // channels in a group
  std::array<ConvolutionAxis, 3> axes;
  Sizes sizes;  // of the result
};

}  // namespace numeric
