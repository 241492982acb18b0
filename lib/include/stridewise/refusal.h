// Why a kernel refused a call, in a form that a program can read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace stridewise {

/// The first rule that a call was found to break. It holds no pointer into the call.
struct Refusal {
  /// A parameter as the schema names it, such as "dims" or "out", or one entry of a list.
  struct Argument {
    static constexpr size_t kWhole = SIZE_MAX;

    constexpr Argument(const char* parameter, size_t position = kWhole)
        : name(parameter), entry(position) {}

    const char* name;
    size_t entry;
  };

  /// What the argument must keep to. Where a rule has a `value`, its comment ends with what that
  /// is. Later versions may add rules.
  enum class Rule : uint8_t {
    /// An integer is within the bound: the integer.
    Value,
    /// A list has a fitting number of entries: its length.
    Length,
    /// A tensor's rank is within the bound: its rank.
    Rank,
    /// A tensor has a fitting dtype: its `ScalarType`.
    Dtype,
    /// Each element of an index tensor is within the bound: the first in memory that is not.
    Index,
    /// No dimension is named twice: that dimension, counted from 0.
    DistinctDims,
    /// A factor divides the sizes that it splits: the factor.
    Divides,
    /// A memory format suits the result: its `MemoryFormat`.
    Format,
    /// A tensor is well formed: the `value` of its `defect()`.
    WellFormed,
    /// The sizes that the argument has, or leads to, agree with the other arguments.
    Sizes,
    /// A `Scalar` is within the range of the result's dtype.
    Representable,
    /// A tensor with elements has data.
    HasData,
    /// An out can take the result's sizes.
    Resizable,
    /// An out is laid out as the call asks.
    Layout,
    /// What the kernel writes shares no byte with another operand.
    NoOverlap,
    /// A divisor or a step is not 0.
    NonZero,
    /// A string or a dtype is one that the operator takes.
    Named,
    /// At least one of some optional arguments is given.
    Given,
    /// The kernel can work in the dtype that the argument leads to: that `ScalarType`. Unlike the
    /// others, a call that breaks this rule may be valid in PyTorch.
    Supported,
  };

  /// The numbers from `least` to `most`. There are none if `least` is the greater.
  struct Bound {
    int64_t least = INT64_MIN;
    int64_t most = INT64_MAX;

    constexpr bool contains(int64_t number) const { return least <= number && number <= most; }
    bool operator==(const Bound&) const = default;
  };

  Argument argument;
  Rule rule;
  std::optional<int64_t> value;
  /// Where the rule is a range, the one that `value` is outside.
  std::optional<Bound> bound;
};

}  // namespace stridewise
