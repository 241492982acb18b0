// A tensor as a case describes it: its metadata, its placement and maybe its contents.
#pragma once

#include <optional>

#include "oracles/case/dtype.h"
#include "oracles/case/fill.h"
#include "oracles/case/index.h"

namespace stridewise::suite {

// Places a tensor's storage relative to that of an earlier tensor of the same case.
struct Alias {
  int64_t tensor;  // position in Case::tensors
  int64_t offset_bytes;

  bool operator==(const Alias&) const = default;
};

struct Tensor {
  Dtype dtype = Dtype::Float32;
  Ints sizes;
  Ints order;  // outermost dimension first; with strides, the one that sorts them
  bool dynamic = false;
  int64_t spare = 0;         // capacity beyond the element count, as in an out that was shrunk
  int64_t offset_bytes = 0;  // if not 0, the address of its storage modulo 64
  bool null = false;
  bool absent = false;  // a `none` in a list, which is also empty and null
  std::optional<Alias> alias;

  // Of an input that is a view, in elements. No strides means those of its order.
  Ints strides;
  int64_t start = 0;

  // An input's contents, if the case gives them: see values.h.
  Ints values;
  Dtype values_dtype = Dtype::Int64;
  std::optional<Fill> fill;

  // A contiguous, static tensor.
  static Tensor of(Dtype dtype, Ints sizes);

  int64_t rank() const { return std::ssize(sizes); }
  bool is_view() const { return !strides.empty() || start != 0; }
  bool has_contents() const { return !values.empty() || fill; }

  // These count a tensor with a negative size as empty. The capacity is that of its storage.
  Wide numel() const { return any_negative(sizes) ? 0 : product(sizes); }
  Wide capacity() const { return is_view() ? view_capacity() : numel() + spare; }
  Wide capacity_bytes() const { return null ? 0 : times(capacity(), element_bytes(dtype)); }

  // Its sizes, with 1 for each dimension along which a view takes no step.
  Ints stepped_sizes() const;

  // Where an element of a well-formed tensor lies in its storage.
  int64_t offset_of(const Index& at) const {
    if (strides.empty()) return start + at.offset_in(sizes, order);
    int64_t offset = start;
    for (int64_t dim = 0; dim < at.rank(); ++dim) offset += at[dim] * strides[dim];
    return offset;
  }

  bool operator==(const Tensor&) const = default;

 private:
  Wide view_capacity() const;
};

// A tensor's own strides. A malformed order counts as contiguous.
Ints strides_of(const Tensor& tensor);

// The dim order that sorts strides, the largest first. A dimension along which no step is taken
// stays where it is.
Ints order_of_strides(const Ints& sizes, const Ints& strides);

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
