// The formulas of the elementwise engine, and the loops that carry them out.
#pragma once

#include "copy/view.h"

namespace stridewise::internal {

/// Of the inputs a, b and c. Integers wrap, and the extremes are NaN if an input is.
enum class Formula : uint8_t {
  Negate,
  Absolute,
  Cube,
  Add,
  Subtract,
  /// a + b * c.
  AddScaled,
  Multiply,
  Divide,
  DivideTruncating,
  DivideFlooring,
  /// An integer b is not negative.
  Power,
  Minimum,
  Maximum,
  /// a, raised to b and then lowered to c.
  Clamp,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  /// These four give bools.
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  /// b where the bool a is true, and otherwise c. It keeps every bit.
  Select,
};

constexpr bool gives_bools(Formula formula) {
  return formula >= Formula::Equal && formula <= Formula::LessOrEqual;
}

inline constexpr size_t kMaxInputs = 3;

/// `rows` lines of `count` elements, at any address. Steps are in bytes.
struct Sheet {
  /// Its elements lie side by side along a line, or one element stands for the whole line.
  struct Input {
    const std::byte* data;
    Index row_step;
    bool is_constant;
  };

  Index count;
  Index rows;
  std::byte* out;
  Index out_row_step;
  Input inputs[kMaxInputs];
};

struct ElementwiseLoop {
  /// Null if there is no such loop. The out overlaps no input.
  void (*run)(const Sheet& sheet) = nullptr;
  /// The shortest line that it takes, which is at most `kMostLeastCount`.
  Index least_count = 1;
  const char* path = nullptr;

  static constexpr Index kMostLeastCount = 64;
};

/// There is one for every formula that has a meaning on Long, UInt64, Float, Double and their
/// complex types, for the logic and comparisons of Bool, and to select any dtype.
ElementwiseLoop find_scalar_loop(Formula formula, ScalarType type);

/// One instruction set's loops.
struct ElementwiseLoops {
  ElementwiseLoop (*find)(Formula formula, ScalarType type);
  ArrayRef<const char*> paths;
};

/// `target` is that of a vector backend.
const ElementwiseLoops& elementwise_loops(int64_t target);

/// The path of a call that has no vector loop.
inline constexpr const char* kScalarMapPath = "map/scalar";
/// That of one whose operands reach a vector loop through buffers.
inline constexpr const char* kStagedMapPath = "map/staged";

}  // namespace stridewise::internal
