// The steps of permute_copy: read the dims, resize the out, and copy in one of two variants.
#pragma once

#include <stridewise/target.h>

namespace paired {

// Why a call is refused, or null if it is not.
using Refusal = const char*;

// A permute as a strided copy. Each array follows the out's dimensions; strides are in elements.
struct Plan {
  size_t rank;
  size_t dims[STRIDEWISE_MAX_RANK];
  int64_t sizes[STRIDEWISE_MAX_RANK];
  int64_t from_strides[STRIDEWISE_MAX_RANK];
  int64_t to_strides[STRIDEWISE_MAX_RANK];
};

// Checks that `dims` is a permutation, and fills in all of the plan but `to_strides`.
Refusal read_dims(const StridewiseTensor& self, const StridewiseArgument& dims, Plan& plan);

// Gives the out the plan's sizes, and fills in `to_strides`.
Refusal resize(StridewiseTensor& out, Plan& plan);

// The variants. Both need a result that is not empty, and may change the plan.
void copy_scalar(const StridewiseTensor& self, const StridewiseTensor& out, Plan& plan);
void copy_tiled(const StridewiseTensor& self, const StridewiseTensor& out, Plan& plan);

inline constexpr int64_t kTileElements = 8;
inline constexpr int64_t kChunkingThreshold = 1024;  // elements

// Where a walk over a plan stands, in elements from the start of each tensor.
struct Offsets {
  int64_t from = 0;
  int64_t to = 0;
};

// Steps `index` and `at` in row-major order over the first `rank` dimensions. False at the end.
inline bool advance(const Plan& plan, size_t rank, int64_t* index, Offsets& at) {
  for (size_t dim = rank; dim-- > 0;) {
    if (++index[dim] < plan.sizes[dim]) {
      at.from += plan.from_strides[dim];
      at.to += plan.to_strides[dim];
      return true;
    }
    index[dim] = 0;
    at.from -= (plan.sizes[dim] - 1) * plan.from_strides[dim];
    at.to -= (plan.sizes[dim] - 1) * plan.to_strides[dim];
  }
  return false;
}

// The stride that `dim` has in a contiguous tensor of these sizes.
inline int64_t contiguous_stride(const int64_t* sizes, size_t rank, size_t dim) {
  int64_t stride = 1;
  while (++dim < rank) stride *= sizes[dim];
  return stride;
}

}  // namespace paired
