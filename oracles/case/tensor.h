// A tensor as a case describes it: metadata and placement, and no data.
#pragma once

#include <optional>

#include "oracles/case/dtype.h"
#include "oracles/case/integers.h"

namespace stridewise::suite {

// Places an out relative to an earlier tensor of the same case.
struct Alias {
  int64_t tensor;  // position in Case::tensors
  int64_t offset_bytes;

  bool operator==(const Alias&) const = default;
};

struct Tensor {
  Dtype dtype = Dtype::Float32;
  Ints sizes;
  Ints order;  // outermost dimension first
  bool dynamic = false;
  int64_t spare = 0;         // capacity beyond the element count, as in an out that was shrunk
  int64_t offset_bytes = 0;  // if not 0, the address modulo 64
  bool null = false;
  std::optional<Alias> alias;
  Ints values;  // an index tensor's contents in logical order; none means zeros

  // A contiguous, static tensor.
  static Tensor of(Dtype dtype, Ints sizes);

  int64_t rank() const { return std::ssize(sizes); }

  // These count a tensor with a negative size as empty.
  Wide numel() const { return any_negative(sizes) ? 0 : product(sizes); }
  Wide capacity() const { return numel() + spare; }
  Wide capacity_bytes() const { return null ? 0 : times(capacity(), element_bytes(dtype)); }

  // The index value at a logical row-major position.
  int64_t value(int64_t position) const { return values.empty() ? 0 : values[position]; }

  bool operator==(const Tensor&) const = default;
};

// The strides of a dense tensor, with a size of 0 counted as 1, saturating at the end of int64.
// `order` must be a permutation.
Ints strides_of(const Ints& sizes, const Ints& order);

// Whether every size and stride fits int32.
bool fits_int32(const Ints& sizes, const Ints& order);

bool is_contiguous(const Ints& order);

// [0,2,3,1] at rank 4, [0,2,3,4,1] at rank 5, and contiguous at any other rank.
Ints channels_last_order(int64_t rank);
bool is_channels_last(const Ints& order);

// Whether two orders differ only in where the dimensions of size 1 stand.
bool same_layout(const Ints& sizes, const Ints& order, const Ints& other);

// The order after a dimension is removed, or after one is added innermost.
Ints order_without(const Ints& order, int64_t dim);
Ints order_with(const Ints& order, int64_t dim);

// The nearest order of another rank: channels-last stays so where it can.
Ints order_at_rank(Ints order, int64_t rank);

}  // namespace stridewise::suite
