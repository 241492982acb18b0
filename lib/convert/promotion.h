// PyTorch's rules on which dtypes combine, and which can hold a result.
#pragma once

#include <stridewise/scalar_type.h>

#include <optional>

namespace stridewise::internal {

/// Each can stand for the values of those before it.
enum class Category : uint8_t { Boolean, Integer, Floating, Complex };

Category category(ScalarType type);

/// The dtype of each part of a complex dtype; any other dtype itself.
ScalarType part_type(ScalarType type);

/// The dtype in which two meet, as `torch.promote_types`; nothing where that refuses.
std::optional<ScalarType> promote_types(ScalarType left, ScalarType right);

/// Works out the dtype of an elementwise result, as `torch.result_type`.
class Promotion {
 public:
  /// A later sort of operand counts only where it is of a higher category.
  enum Sort : uint8_t { Dimensioned, RankZero, Number };

  void add(Sort sort, ScalarType type);

  /// Nothing if the operands have no common dtype.
  std::optional<ScalarType> result() const;

 private:
  std::optional<ScalarType> by_sort_[3];
  bool has_failed_ = false;
};

/// Whether there is arithmetic on it. There is none on the Float8 types and ComplexHalf.
bool has_arithmetic(ScalarType type);

/// Whether a result of dtype `from` may go into an out of dtype `to`, as `torch.can_cast`.
inline bool can_cast(ScalarType from, ScalarType to) { return category(from) <= category(to); }

}  // namespace stridewise::internal
