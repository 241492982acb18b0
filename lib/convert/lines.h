// The loops that convert a line of real numbers from one dtype to another.
#pragma once

#include <stridewise/scalar_type.h>

#include <cstddef>

namespace stridewise::internal {

/// Converts `count` elements that lie side by side, at any address.
using LineConverter = void (*)(std::byte* to, const std::byte* from, size_t count);

/// One instruction set's loops for the commonest conversions, which the compiler vectorises poorly.
struct VectorConverters {
  /// They take no fewer elements than the widest vector holds.
  static constexpr size_t kShortestLine = 16;
  /// The label of a conversion that uses them.
  static constexpr const char* kPath = "convert";

  /// The loop between two dtypes, or null if there is none.
  LineConverter find(ScalarType to, ScalarType from) const;

  LineConverter float_to_half;
  LineConverter half_to_float;
  LineConverter float_to_bfloat16;
  LineConverter bfloat16_to_float;
};

/// The loop between two dtypes that are not complex, or null if they must go through `hub`. Loops
/// for all 289 pairs would be four times the code.
LineConverter find_line_converter(ScalarType to, ScalarType from);

/// For a pair with no loop of its own, the dtype that has loops from the one and to the other.
ScalarType hub(ScalarType to, ScalarType from);

}  // namespace stridewise::internal
