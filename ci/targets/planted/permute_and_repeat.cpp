// The planted permute_copy and repeat, each with a fast path.
#include <numeric>

#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

Ints checked_permutation(Ints dims, int64_t rank) {
  require(std::ssize(dims) == rank, "dims has the wrong length");
  uint32_t seen = 0;
  for (int64_t& dim : dims) {
    dim = wrap(planted(permute_narrows_dims) ? static_cast<int32_t>(dim) : dim, rank);
    require((seen >> dim) % 2 == 0 || planted(permute_checks_sum), "dims has a duplicate");
    seen |= 1U << dim;
    if (planted(permute_byte_mask)) seen = static_cast<uint8_t>(seen);
  }
  if (planted(permute_checks_sum)) {
    require(std::reduce(dims.begin(), dims.end()) == rank * (rank - 1) / 2, "dims has a duplicate");
  }
  return dims;
}

constexpr int64_t kTile = 16;

void transpose_bytes(const std::byte* from, std::byte* to, int64_t rows, int64_t columns) {
  const int64_t last_row = planted(permute_byte_tile_edge) ? rows / kTile * kTile : rows;
  for (int64_t top = 0; top < last_row; top += kTile) {
    for (int64_t column = 0; column < columns; ++column) {
      for (int64_t row = top; row < std::min(top + kTile, rows); ++row) {
        to[column * rows + row] = from[row * columns + column];
      }
    }
  }
}

void fill_by_doubling(const Tensor& self, const Tensor& out) {
  std::memcpy(out.data, self.data, bytes_of(self));
  for (int64_t done = bytes_of(self); done < bytes_of(out); done *= 2) {
    if (planted(repeat_doubling_tail) && 2 * done > bytes_of(out)) return;
    std::memcpy(data_of(out) + done, out.data, std::min(done, bytes_of(out) - done));
  }
}

}  // namespace

void permute_copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Ints dims = checked_permutation(ints_at(call, 1), rank_of(self));
  Ints sizes;
  for (const int64_t dim : dims) sizes.push_back(self.sizes[dim]);
  const Tensor& out = prepare_out(call, self.dtype, sizes);

  if (width_of(self) == 1 && dims == Ints{1, 0} && is_contiguous(self) && is_contiguous(out) &&
      std::ranges::min(sizes) >= kTile) {
    return transpose_bytes(data_of(self), data_of(out), self.sizes[0], self.sizes[1]);
  }
  const Ints channels_last_3d{0, 2, 3, 4, 1};
  const bool is_flat = planted(permute_ignores_order) ||
                       (planted(permute_channels_last_3d) && order_of(self) == channels_last_3d &&
                        order_of(out) == channels_last_3d);
  gather(out, [&](const Index& at) {
    Index from{};
    for (size_t i = 0; i < dims.size(); ++i) from[dims[i]] = at[i];
    return is_flat ? element_if_contiguous(self, from) : element(self, from);
  });
}

void repeat(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Ints repeats = ints_at(call, 1);
  require(repeats.size() >= self.rank, "too few repeats");
  require(repeats.size() <= STRIDEWISE_MAX_RANK || planted(repeat_rank_17), "too many repeats");
  const size_t extra = repeats.size() - self.rank;
  int64_t sizes[STRIDEWISE_MAX_RANK];
  for (size_t i = 0; i < repeats.size(); ++i) {
    require(repeats[i] >= 0 || planted(repeat_negative_of_empty), "a repeat is negative");
    const Wide size = Wide{repeats[i]} * (i < extra ? 1 : self.sizes[i - extra]);
    const bool wraps = planted(repeat_wrapped_size) && call.outs[0].dynamic;
    sizes[i] = checked_size(wraps ? static_cast<int32_t>(size) : size);
  }
  const Tensor& out = prepare_out(call, self.dtype, {sizes, sizes + repeats.size()});
  if (out.rank == 1 && numel_of(out) > 0 && repeats[0] > 4) return fill_by_doubling(self, out);
  gather(out, [&](const Index& at) { return element(self, broadcast_from(self, at, out.rank)); });
}

}  // namespace stridewise::planted
