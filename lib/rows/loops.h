// The loops of the row engine. Each makes one pass over a few rows.
#pragma once

#include "copy/view.h"

namespace stridewise::internal {

/// `rows` lines of `count` elements that lie side by side, at any address.
struct Rows {
  std::byte* data;
  /// In bytes.
  Index row_step;
  Index count;
  Index rows;

  std::byte* operator[](Index row) const { return data + row * row_step; }
};

enum class Fold : uint8_t {
  Sum,
  /// NaN if a term is.
  Maximum,
  /// Of bools, which are any byte but 0. It gives 0 or 1.
  Any,
};

/// Each folds terms into an aligned array of totals of the same dtype.
struct FoldLoops {
  /// One total for each row.
  void (*along)(const Rows& terms, void* totals) = nullptr;
  /// One for each position in a row.
  void (*across)(const Rows& terms, void* totals) = nullptr;
  /// The shortest row that they take.
  Index least_count = 1;
};

/// The passes of softmax and layer norm. Each array has an entry for each row.
template <typename T>
struct NormLoops {
  /// Raises `greatest` to the row's greatest element. A NaN may be passed over.
  void (*find_greatest)(const Rows& x, T* greatest);
  /// Writes exp(x - greatest) to `out`, which does not overlap `x`, and adds it to `totals`.
  void (*exponentiate)(const Rows& x, const T* greatest, const Rows& out, T* totals);
  /// In place.
  void (*scale)(const Rows& x, const T* factors);
  /// Adds x to `sums`, and x^2 to `squares`.
  void (*add_moments)(const Rows& x, T* sums, T* squares);
  /// Adds (x - mean)^2 to `totals`.
  void (*add_squares)(const Rows& x, const T* means, T* totals);
  /// Writes (x - mean) * rstd * weight + bias. Those two are one row each, or null.
  void (*normalize)(const Rows& x, const T* means, const T* rstds, const std::byte* weight,
                    const std::byte* bias, const Rows& out);
  Index least_count;
};

/// `Any` is for Bool; the others are for Long, UInt64, Float and Double.
FoldLoops scalar_fold_loops(Fold fold, ScalarType type);

/// For float and double.
template <typename T>
const NormLoops<T>& scalar_norm_loops();

/// One instruction set's loops, for floats and bools.
struct RowLoops {
  /// By `Fold`.
  FoldLoops folds[3];
  NormLoops<float> norms;
};

/// `target` is that of a vector backend. Null if it has none.
const RowLoops* row_loops(int64_t target);

inline constexpr const char* kAlongPaths[] = {"sum/along", "maximum/along", "any/along"};
inline constexpr const char* kAcrossPaths[] = {"sum/across", "maximum/across", "any/across"};
inline constexpr const char* kSoftmaxPath = "softmax";
inline constexpr const char* kLayerNormPath = "layer-norm";
/// The path of a call that has no vector loop.
inline constexpr const char* kScalarRowsPath = "fold/scalar";

}  // namespace stridewise::internal
