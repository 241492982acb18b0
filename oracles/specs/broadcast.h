// Broadcasting: sizes align at the last dimension, and a size of 1 stretches to any other.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

inline bool broadcasts_to(const Ints& sizes, const Ints& target) {
  return sizes.size() <= target.size() &&
         std::equal(sizes.rbegin(), sizes.rend(), target.rbegin(),
                    [](int64_t size, int64_t wanted) { return size == wanted || size == 1; });
}

// The least sizes that all the tensors broadcast to, if there are any.
inline std::optional<Ints> broadcast_sizes(std::span<const Tensor> tensors) {
  Ints sizes;
  for (const Tensor& tensor : tensors) {
    sizes = with_leading_ones(std::move(sizes), tensor.rank());
    for (auto common = sizes.end() - tensor.rank(); const int64_t size : tensor.sizes) {
      if (*common == 1) *common = size;
      if (*common++ != size && size != 1) return std::nullopt;
    }
  }
  return sizes;
}

inline Expectation accept_broadcast(const Tensor& tensor, const Ints& target) {
  return accept(shape_of(target), [&tensor](const Index& at) {
    return element(tensor, at.folded_into(tensor.sizes));
  });
}

// Sizes that broadcast to `target`.
inline Ints draw_broadcastable(Draw& draw, Ints target) {
  if (!target.empty()) {
    target.erase(target.begin(),
                 target.begin() + std::min<int64_t>(draw.extra_dims(), std::ssize(target)));
  }
  if (draw.rarely(4)) return target;
  for (int64_t& size : target) {
    if (size != 1 && draw.maybe(3)) size = 1;
  }
  return target;
}

}  // namespace stridewise::suite::specs
