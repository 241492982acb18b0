// Planted kernels that reorder.
#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

constexpr int64_t kLanes = 8;

// Where position `at` of a reversed row of 2-byte elements comes from: whole vectors, then the
// rest.
int64_t reversed_in_vectors(int64_t at, int64_t size) {
  const int64_t in_vectors = size / kLanes * kLanes;
  return at >= in_vectors && planted(flip_half_vector_tail) ? at - in_vectors : size - 1 - at;
}

int64_t reduced(int64_t shift, int64_t size) {
  if (planted(roll_far_negative) && shift < 0) return (shift + size) % size;
  return (shift % size + size) % size;
}

}  // namespace

void flip(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Ints named = ints_at(call, 1);
  std::array<bool, STRIDEWISE_MAX_RANK> flipped{};
  for (const int64_t given : named) {
    require(!planted(flip_refuses_scalar) || given + rank_of(self) >= 0, "a dim is out of range");
    const int64_t dim = wrap(given, std::max<int64_t>(rank_of(self), 1));
    require(planted(flip_duplicate_by_sign) ? std::ranges::count(named, given) == 1 : !flipped[dim],
            "dims has a duplicate");
    flipped[dim] = true;
  }
  gather(prepare_out(call, self.dtype, sizes_of(self)), [&](Index at) {
    for (size_t dim = 0; dim < self.rank; ++dim) {
      if (!flipped[dim]) continue;
      const int64_t size = self.sizes[dim];
      const bool in_vectors = width_of(self) == 2 && self.strides[dim] == 1 && size >= 2 * kLanes;
      at[dim] = in_vectors ? reversed_in_vectors(at[dim], size) : size - 1 - at[dim];
    }
    return element(self, at);
  });
}

void roll(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Ints shifts = ints_at(call, 1);
  const Ints dims = ints_at(call, 2);
  require(shifts.size() == std::max<size_t>(dims.size(), 1), "shifts has the wrong length");
  const int64_t count = numel_of(self);
  Index totals{};
  for (size_t i = 0; i < dims.size(); ++i) {
    const int64_t dim = wrap(dims[i], rank_of(self));
    if (count == 0 && !planted(roll_empty_remainder)) continue;
    if (planted(roll_repeated_dim)) totals[dim] = 0;
    totals[dim] = (totals[dim] + reduced(shifts[i], self.sizes[dim])) % self.sizes[dim];
  }
  gather(prepare_out(call, self.dtype, sizes_of(self)), [&](Index at) {
    if (dims.empty()) {
      const int64_t from = position_of(self, at) + count - reduced(shifts[0], count);
      return element(self, index_of(self, from % count));
    }
    for (size_t dim = 0; dim < self.rank; ++dim) {
      at[dim] += (at[dim] < totals[dim] ? self.sizes[dim] : 0) - totals[dim];
    }
    return element(self, at);
  });
}

}  // namespace stridewise::planted
