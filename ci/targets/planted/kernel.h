// What the planted kernels are written with: arguments, checks and plain loops over elements.
#pragma once

#include <stridewise/target.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "ci/targets/planted/faults.h"

namespace stridewise::planted {

using enum Fault;
using Call = StridewiseCall;
using Tensor = StridewiseTensor;
using Ints = std::vector<int64_t>;
using Index = std::array<int64_t, STRIDEWISE_MAX_RANK>;
using Wide = __int128;

struct Refusal {
  const char* why;
};

inline void require(bool holds, const char* why) {
  if (!holds) throw Refusal{why};
}

// Arguments, by their position in the schema.
inline const Tensor& tensor_at(const Call& call, size_t position) {
  return call.arguments[position].tensors[0];
}
inline int64_t int_at(const Call& call, size_t position, int64_t if_none = 0) {
  const StridewiseArgument& argument = call.arguments[position];
  return argument.kind == STRIDEWISE_ARGUMENT_NONE ? if_none : argument.integer;
}
inline Ints ints_at(const Call& call, size_t position) {
  const StridewiseArgument& argument = call.arguments[position];
  return {argument.ints, argument.ints + argument.count};
}

inline int64_t rank_of(const Tensor& tensor) { return static_cast<int64_t>(tensor.rank); }
inline int64_t width_of(const Tensor& tensor) { return static_cast<int64_t>(tensor.element_bytes); }
inline int64_t numel_of(const Tensor& tensor) { return stridewise_numel(&tensor); }
inline int64_t bytes_of(const Tensor& tensor) { return numel_of(tensor) * width_of(tensor); }
inline Ints sizes_of(const Tensor& tensor) { return {tensor.sizes, tensor.sizes + tensor.rank}; }
inline Ints order_of(const Tensor& tensor) {
  return {tensor.dim_order, tensor.dim_order + tensor.dim_order_count};
}
inline std::byte* data_of(const Tensor& tensor) { return static_cast<std::byte*>(tensor.data); }
inline bool is_contiguous(const Tensor& tensor) { return std::ranges::is_sorted(order_of(tensor)); }

// A position among `count`, from either end.
inline int64_t wrap(int64_t position, int64_t count) {
  require(position >= -count && position < count, "a position is out of range");
  return position < 0 ? position + count : position;
}

// A size that has been worked out exactly.
inline int64_t checked_size(Wide size) {
  require(size >= 0 && size <= INT32_MAX, "a size is negative or too large");
  return static_cast<int64_t>(size);
}

// Whether two dim orders differ only in where the dimensions of size 1 stand.
bool same_layout(const Ints& sizes, Ints first, Ints second);

// These throw Refusal, having changed nothing.
void check_metadata(const Tensor& tensor);
void prepare_outs(Call& call, int32_t dtype, const std::vector<Ints>& sizes);
inline Tensor& prepare_out(Call& call, int32_t dtype, const Ints& sizes) {
  prepare_outs(call, dtype, {sizes});
  return call.outs[0];
}

inline std::byte* element(const Tensor& tensor, const Index& at) {
  int64_t offset = 0;
  for (size_t dim = 0; dim < tensor.rank; ++dim) offset += at[dim] * tensor.strides[dim];
  return data_of(tensor) + offset * width_of(tensor);
}

// Row-major positions, whatever the dim order.
inline int64_t position_of(const Tensor& tensor, const Index& at) {
  int64_t position = 0;
  for (size_t dim = 0; dim < tensor.rank; ++dim) position = position * tensor.sizes[dim] + at[dim];
  return position;
}
inline Index index_of(const Tensor& tensor, int64_t position) {
  Index at{};
  for (size_t dim = tensor.rank; dim-- > 0; position /= tensor.sizes[dim]) {
    at[dim] = position % tensor.sizes[dim];
  }
  return at;
}

// Where an element would be if the tensor were contiguous.
inline std::byte* element_if_contiguous(const Tensor& tensor, const Index& at) {
  return data_of(tensor) + position_of(tensor, at) * width_of(tensor);
}

// The index into `tensor` that broadcasting to `rank` dimensions maps `at` to.
inline Index broadcast_from(const Tensor& tensor, const Index& at, size_t rank) {
  Index from{};
  for (size_t dim = 0; dim < tensor.rank; ++dim) {
    from[dim] = at[dim + rank - tensor.rank] % tensor.sizes[dim];
  }
  return from;
}

template <class Visit>
void for_each_index(const Tensor& tensor, Visit visit) {
  Index at{};
  for (int64_t left = numel_of(tensor); left > 0; --left) {
    visit(at);
    for (size_t dim = tensor.rank; dim-- > 0; at[dim] = 0) {
      if (++at[dim] < tensor.sizes[dim]) break;
    }
  }
}

// Copies to each element of `out` from the address that `source` gives for its index.
template <class Source>
void gather(const Tensor& out, Source source) {
  for_each_index(
      out, [&](const Index& at) { std::memcpy(element(out, at), source(at), out.element_bytes); });
}

// The kernels, in the files of their groups.
void empty_dim_order(Call& call);
void copy(Call& call);
void permute_copy(Call& call);
void repeat(Call& call);
void view_copy(Call& call);
void unsqueeze_copy(Call& call);
void expand_copy(Call& call);
void pixel_shuffle(Call& call);
void slice_copy(Call& call);
void narrow_copy(Call& call);
void as_strided_copy(Call& call);
void flip(Call& call);
void roll(Call& call);
void cat(Call& call);
void split_with_sizes_copy(Call& call);
void select_scatter(Call& call);
void slice_scatter(Call& call);
void constant_pad_nd(Call& call);
void reflection_pad1d(Call& call);
void index_select(Call& call);

// The positions that self[start:end:step] names, from the four arguments that begin at `first`.
struct Slice {
  int64_t dim, start, count, step;
};
Slice slice_at(const Call& call, size_t first);

}  // namespace stridewise::planted
