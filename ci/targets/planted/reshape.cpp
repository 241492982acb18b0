// Planted kernels that reshape.
#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

constexpr int64_t kBlockBytes = 64 << 10;

void copy_in_blocks(const Tensor& self, const Tensor& out) {
  int64_t bytes = bytes_of(self);
  if (planted(view_drops_block_tail) && bytes > kBlockBytes) bytes -= bytes % kBlockBytes;
  for (int64_t done = 0; done < bytes; done += kBlockBytes) {
    std::memcpy(data_of(out) + done, data_of(self) + done, std::min(kBlockBytes, bytes - done));
  }
}

void copy_in_row_major_order(const Tensor& self, const Tensor& out) {
  if ((is_contiguous(self) && is_contiguous(out)) ||
      (planted(view_copies_storage) && order_of(self) == order_of(out))) {
    return copy_in_blocks(self, out);
  }
  gather(out, [&](const Index& at) { return element(self, index_of(self, position_of(out, at))); });
}

}  // namespace

void view_copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  Ints sizes = ints_at(call, 1);
  require(std::ranges::count(sizes, -1) <= 1, "more than one size is -1");
  Wide known = 1;
  for (const int64_t size : sizes) {
    if (size != -1) known = std::min<Wide>(known * checked_size(size), INT64_MAX);
  }
  if (const auto inferred = std::ranges::find(sizes, -1); inferred != sizes.end()) {
    require(known > 0 || planted(view_infers_beside_zero), "-1 stands beside a 0");
    *inferred = numel_of(self) / static_cast<int64_t>(known);
    known *= *inferred;
  }
  require(known == numel_of(self), "size has another number of elements");
  copy_in_row_major_order(self, prepare_out(call, self.dtype, sizes));
}

void unsqueeze_copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  int64_t dim = wrap(int_at(call, 1), rank_of(self) + 1);
  if (planted(unsqueeze_wraps_by_rank) && int_at(call, 1) < 0 && dim > 0) --dim;
  Ints sizes = sizes_of(self);
  sizes.insert(sizes.begin() + dim, 1);
  if (planted(unsqueeze_rank_17) && sizes.size() > STRIDEWISE_MAX_RANK) sizes.pop_back();
  copy_in_row_major_order(self, prepare_out(call, self.dtype, sizes));
}

void expand_copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  Ints sizes = ints_at(call, 1);
  require(sizes.size() >= self.rank, "size is too short");
  if (planted(expand_reads_last_size) && !sizes.empty() && sizes.back() != -1) {
    const int64_t last = self.sizes[rank_of(self) - 1];
    require(last == 1 || last == sizes.back(), "self does not broadcast");
  }
  const size_t added = sizes.size() - self.rank;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    const int64_t own = dim < added ? 1 : self.sizes[dim - added];
    if (sizes[dim] == -1 && (dim >= added || planted(expand_new_minus_one))) sizes[dim] = own;
    require(own == 1 || own == sizes[dim], "self does not broadcast");
  }
  const Tensor& out = prepare_out(call, self.dtype, sizes);
  gather(out, [&](const Index& at) { return element(self, broadcast_from(self, at, out.rank)); });
}

void pixel_shuffle(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const int64_t factor = int_at(call, 1);
  require(self.rank >= 3 && factor > 0, "bad rank or factor");
  const size_t c = self.rank - 3, h = c + 1, w = c + 2;
  Wide square = Wide{factor} * factor;
  if (planted(pixel_shuffle_square_wraps)) square = static_cast<uint32_t>(square);
  require(self.sizes[c] % square == 0, "the channels do not divide");
  Ints sizes = sizes_of(self);
  sizes[c] = checked_size(sizes[c] / square);
  sizes[h] = checked_size(Wide{sizes[h]} * factor);
  sizes[w] = checked_size(Wide{sizes[w]} * factor);
  const auto within = [=](int64_t position) {
    return planted(pixel_shuffle_masks) ? position & (factor - 1) : position % factor;
  };
  gather(prepare_out(call, self.dtype, sizes), [&](Index at) {
    at[c] = (at[c] * factor + within(at[h])) * factor + within(at[w]);
    at[h] /= factor;
    at[w] /= factor;
    return element(self, at);
  });
}

}  // namespace stridewise::planted
