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

/// Whether a result of dtype `from` may go into an out of dtype `to`, as `torch.can_cast`.
inline bool can_cast(ScalarType from, ScalarType to) { return category(from) <= category(to); }

}  // namespace stridewise::internal
