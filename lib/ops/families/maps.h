// What elementwise kernels share: PyTorch's broadcasting and promotion, and the rules for outs.
#pragma once

#include <stridewise/scalar.h>

#include <initializer_list>
#include <optional>

#include "convert/fill_value.h"
#include "convert/promotion.h"
#include "elementwise/elementwise.h"
#include "ops/checks/shape.h"

namespace stridewise::internal {

/// A tensor, to which it refers, or a number.
class MapArgument {
 public:
  MapArgument(const char* name, const Tensor& tensor) : name_(name), tensor_(&tensor) {}
  MapArgument(const char* name, const Scalar& number) : name_(name), number_(number) {}

  /// A number that takes the dtype on which the others settle.
  static MapArgument constant(const Scalar& number) { return MapArgument("", number).unpromoted(); }
  /// It has no say in the common dtype.
  MapArgument unpromoted() const {
    MapArgument same = *this;
    same.is_promoted_ = false;
    return same;
  }

  const char* name() const { return name_; }
  /// Null for a number.
  const Tensor* tensor() const { return tensor_; }
  ScalarType type() const { return tensor_ != nullptr ? tensor_->scalar_type() : number_.type(); }
  bool is_promoted() const { return is_promoted_; }
  Operand operand() const {
    return tensor_ != nullptr ? Operand(*tensor_) : Operand(number_.data(), number_.type());
  }

 private:
  const char* name_;
  const Tensor* tensor_ = nullptr;
  Scalar number_ = 0;
  bool is_promoted_ = true;
};

using MapArguments = std::initializer_list<MapArgument>;

/// What an operator makes of its operands.
enum class Domain : uint8_t {
  Any,
  /// It refuses complex numbers.
  Real,
  /// It refuses all but integers and bools.
  Whole,
  NoBools,
  /// It takes integers and bools as Float.
  Fractions,
  /// It takes every number as a bool.
  Truths,
};

/// How the dtype of an out may differ from the result's.
enum class OutDtype : uint8_t { Same, Castable, Any };

/// Arguments that have passed their checks.
struct MapCall {
  Domain domain;
  Shape sizes;
  ScalarType common;
};

/// Checks the tensors, and that the arguments broadcast and have a common dtype in the domain.
std::optional<MapCall> check_map(KernelRuntimeContext& ctx, Domain domain, MapArguments arguments);

/// Prepares `out`, and fills it. The arguments are the formula's inputs: those that were checked,
/// and any constants.
Tensor& run_map(KernelRuntimeContext& ctx, const MapCall& call, Formula formula, OutDtype out_dtype,
                MapArguments arguments, Tensor& out);

/// An operator with no rules of its own.
struct MapRow {
  Formula formula;
  Domain domain;
  OutDtype out_dtype;
};

/// `check_map`, and then `run_map`.
Tensor& map_row(KernelRuntimeContext& ctx, const MapRow& row, MapArguments arguments, Tensor& out);

}  // namespace stridewise::internal
