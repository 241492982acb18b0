// What one implementation defines; entry.cpp makes a target of it.
#pragma once

#include <stridewise/target.h>

#include <functional>
#include <vector>

namespace stridewise::bench {

/// The target's declaration, with no `version` or `call`.
StridewiseTarget declare();

/// Does all the work that a runtime would do once, when it loads a model, and returns the work that
/// it would do for each inference: nothing if the target cannot make this valid call. The outs
/// already have their sizes.
std::function<void()> prepare(StridewiseCall& call);

/// Whether every tensor of the call is contiguous and of that dtype.
bool is_plain(const StridewiseCall& call, int32_t dtype);

/// Whether it has no `alpha`, or one of 1.
bool is_unscaled(const StridewiseCall& call);

/// A `permute_copy` as a permutation between two contiguous arrays.
struct Transposition {
  explicit Transposition(const StridewiseCall& call);

  const void* from;
  void* to;
  size_t element_bytes;
  /// Of the source.
  std::vector<size_t> sizes;
  /// For each dimension of the destination, which of the source's it is.
  std::vector<size_t> dims;
};

}  // namespace stridewise::bench
