// The sums of products that a convolution and its gradients are made of.
//
// Three tensors take part: an image, the features that a plain convolution makes of it, and the
// weight. Each is a sum of products of the other two. A transposed convolution makes the image.
#pragma once

#include "oracles/spec/evaluation.h"
#include "oracles/specs/window/axis.h"

namespace stridewise::suite::specs::convolution {

struct Geometry {
  int64_t batch = 0;
  int64_t groups = 1;
  int64_t channels = 0;  // of the image, in each group
  int64_t filters = 0;   // the channels of the features, in each group
  Axes axes;

  Shape image_sizes() const;
  Shape feature_sizes() const;

  // What one of the sums costs, in time or in bytes.
  Wide steps() const;
};

// Each puts one result. `bias` may be null.
void put_features(Evaluation& evaluation, int64_t result, const Geometry& geometry,
                  const Tensor& image, const Tensor& weight, const Tensor* bias);
void put_image(Evaluation& evaluation, int64_t result, const Geometry& geometry,
               const Tensor& features, const Tensor& weight, const Tensor* bias);
void put_weight(Evaluation& evaluation, int64_t result, const Geometry& geometry,
                const Tensor& image, const Tensor& features);

// The sum of each channel.
void put_channel_sums(Evaluation& evaluation, int64_t result, const Tensor& tensor);

}  // namespace stridewise::suite::specs::convolution
