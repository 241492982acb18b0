// Planted kernels that join and split.
#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

constexpr int64_t kVectorBytes = 16;
constexpr int64_t kLongRunBytes = 4 * kVectorBytes;

// A long run is stored in aligned vectors, after a head that comes up to the first of them.
void copy_run(std::byte* to, const std::byte* from, int64_t bytes) {
  const auto past = static_cast<int64_t>(reinterpret_cast<uintptr_t>(to) % kVectorBytes);
  const int64_t head = bytes < kLongRunBytes ? 0 : (kVectorBytes - past) % kVectorBytes;
  if (!planted(cat_alignment_head)) std::memcpy(to, from, head);
  std::memcpy(to + head, from + head, bytes - head);
}

bool is_passed_over(const Tensor& tensor) { return tensor.rank == 1 && tensor.sizes[0] == 0; }

void put_part(const Tensor& part, const Tensor& out, int64_t dim, int64_t start) {
  if (numel_of(part) == 0) return;
  if (dim == 0 && is_contiguous(part) && is_contiguous(out)) {
    return copy_run(element(out, {start}), data_of(part), bytes_of(part));
  }
  for_each_index(part, [&](const Index& at) {
    Index to = at;
    to[dim] += start;
    std::memcpy(element(out, to), element(part, at), out.element_bytes);
  });
}

}  // namespace

void cat(Call& call) {
  const std::span parts(call.arguments[0].tensors, call.arguments[0].count);
  require(!parts.empty(), "no tensors");
  auto first = std::ranges::find_if_not(parts, is_passed_over);
  if (first == parts.end() || planted(cat_rank_of_first)) first = parts.begin();
  const int64_t dim = wrap(int_at(call, 1), rank_of(*first));

  Ints sizes = sizes_of(*first);
  sizes[dim] = 0;
  Ints starts(planted(cat_17_tensors) ? STRIDEWISE_MAX_RANK : parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const Tensor& part = parts[i];
    require(part.dtype == first->dtype, "dtypes are mixed");
    require(part.data != nullptr || !planted(cat_refuses_null_part), "data is null");
    starts[i] = sizes[dim];
    if (is_passed_over(part)) continue;
    require(part.rank == first->rank, "ranks differ");
    for (int64_t other = 0; other < rank_of(part) && (i < 2 || !planted(cat_checks_two)); ++other) {
      require(other == dim || part.sizes[other] == sizes[other], "sizes differ");
    }
    sizes[dim] += part.sizes[dim];
  }
  const Tensor& out = prepare_out(call, first->dtype, sizes);
  for (size_t i = 0; i < parts.size(); ++i) put_part(parts[i], out, dim, starts[i]);
}

void split_with_sizes_copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const int64_t dim = wrap(int_at(call, 2), rank_of(self));
  std::vector<Ints> sizes;
  Wide sum = 0;
  for (const int64_t piece : ints_at(call, 1)) {
    sum += piece;
    sizes.push_back(sizes_of(self));
    sizes.back()[dim] = planted(split_sizes_cancel) ? std::max<int64_t>(piece, 0) : piece;
  }
  require(sum == self.sizes[dim], "split_sizes has the wrong sum");
  prepare_outs(call, self.dtype, sizes);
  int64_t start = 0;
  for (const Tensor& out : std::span(call.outs, call.out_count)) {
    gather(out, [&](Index at) {
      at[dim] += start;
      return element(self, at);
    });
    start += out.sizes[dim];
  }
}

}  // namespace stridewise::planted
