// PyTorch's rules for the dtype in which tensors are joined or combined, and for the outs that can
// take it.
#pragma once

#include "oracles/spec/spec.h"

namespace stridewise::suite::specs {

inline constexpr Rule kSomeTensors{"tensors.empty", "tensors holds at least one tensor"};
inline constexpr Rule kDtypesPromote{"tensors.dtype", "the dtypes of tensors have a common one"};

// Bools, integers, floats, complex numbers: each kind can stand for those before it.
inline int kind_of(Dtype dtype) {
  if (dtype == Dtype::Bool) return 0;
  if (is_integer(dtype)) return 1;
  return category(dtype) == Category::Float ? 2 : 3;
}

inline bool can_cast(Dtype from, Dtype to) { return kind_of(from) <= kind_of(to); }

// Nothing if PyTorch has no common dtype for the two.
inline std::optional<Dtype> promote(Dtype a, Dtype b) {
  using enum Dtype;
  const auto is_float8 = [](Dtype d) { return kind_of(d) == 2 && element_bytes(d) == 1; };
  const auto is_wide_unsigned = [](Dtype d) { return d == UInt16 || d == UInt32 || d == UInt64; };
  if (a == b) return a;
  if (is_float8(a) || is_float8(b)) return std::nullopt;
  if (std::pair(kind_of(a), element_bytes(a)) > std::pair(kind_of(b), element_bytes(b)))
    std::swap(a, b);

  // Now b is of the higher kind, or else at least as wide.
  if ((is_wide_unsigned(a) || is_wide_unsigned(b)) && kind_of(b) != 2) return std::nullopt;
  if (kind_of(a) == kind_of(b) && element_bytes(a) == element_bytes(b)) {
    return is_integer(a) ? Int16 : Float32;  // uint8 with int8, or float16 with bfloat16
  }
  if (kind_of(b) == 3 && a == Float64) return Complex128;
  if (b == Complex32 && (a == Float32 || a == BFloat16)) return Complex64;
  return b;
}

// From left to right, as PyTorch goes: whether there is a common dtype can depend on the order.
inline std::optional<Dtype> common_dtype(std::span<const Tensor> tensors) {
  std::optional<Dtype> common = tensors.front().dtype;
  for (const Tensor& tensor : tensors) {
    if (common) common = promote(*common, tensor.dtype);
  }
  return common;
}

// That of an elementwise result. Tensors with dimensions come before those of rank 0, and those
// before Scalars: a later sort counts only where it is of a higher kind.
class Promotion {
 public:
  void add(const Tensor& tensor) { add(tensor.rank() > 0 ? 0 : 1, tensor.dtype); }

  void add(const Argument& scalar) {
    add(2, scalar.kind == Argument::Kind::Real   ? Dtype::Float32
           : scalar.kind == Argument::Kind::Bool ? Dtype::Bool
                                                 : Dtype::Int64);
  }

  // Nothing if there is no common dtype.
  std::optional<Dtype> dtype() const {
    std::optional<Dtype> common;
    for (auto earlier = sorts_.rbegin(); has_common_ && earlier != sorts_.rend(); ++earlier) {
      if (!*earlier) continue;
      common = common ? combined(**earlier, *common) : *earlier;
      if (!common) break;
    }
    return common;
  }

 private:
  static std::optional<Dtype> combined(Dtype earlier, Dtype later) {
    if (kind_of(later) == 3 && kind_of(earlier) < 2) return later;
    // PyTorch has a pair of bfloat16s, which no case can name. Like complex32, it has no bound.
    if (kind_of(later) == 3 && earlier == Dtype::BFloat16) return Dtype::Complex32;
    if (kind_of(later) == 3 && kind_of(earlier) == 2) return promote(earlier, Dtype::Complex32);
    const bool counts = earlier == Dtype::Bool || (kind_of(earlier) == 1 && kind_of(later) == 2);
    return counts ? promote(earlier, later) : earlier;
  }

  void add(size_t sort, Dtype dtype) {
    sorts_[sort] = sorts_[sort] ? promote(*sorts_[sort], dtype) : dtype;
    has_common_ &= sorts_[sort].has_value();
  }

  std::array<std::optional<Dtype>, 3> sorts_;
  bool has_common_ = true;
};

}  // namespace stridewise::suite::specs
