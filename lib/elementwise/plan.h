// Chooses the loop for a mapping, and the way by which each operand reaches it.
#pragma once

#include <optional>

#include "elementwise/elementwise.h"
#include "tiles/stage.h"

namespace stridewise::internal {

/// A mapping that gives the same results. A mask that is compared with 0 or 1 needs no conversion.
Mapping narrowest(Mapping mapping, ArrayRef<const Operand*> inputs);

/// Operand 0 is the out. It refers to itself, so it stays where it is made.
class MapPlan {
 public:
  MapPlan(const KernelRuntimeContext& ctx, const Mapping& mapping, ArrayRef<const Operand*> inputs,
          const Operand& out);
  MapPlan(const MapPlan&) = delete;
  MapPlan& operator=(const MapPlan&) = delete;
  ~MapPlan() = default;

  const ElementwiseLoop& loop() const { return loop_; }
  ArrayRef<const Operand*> operands() const { return {operands_, count_}; }
  Route route(size_t operand) const { return routes_[operand]; }

  /// The bytes of the widest dtype on any route.
  Index widest() const;

  /// Converts all of an input into `stage`, from where it is then read. It must fit.
  void move_into_stage(const KernelRuntimeContext& ctx, size_t operand, Stage& stage);

  /// Copies an input into the out, from where it is then read, a tile ahead of the results.
  void move_into_out(const KernelRuntimeContext& ctx, size_t operand);
  bool is_in_out(size_t operand) const { return operand == in_out_; }

 private:
  ElementwiseLoop loop_;
  size_t count_;
  const Operand* operands_[kMaxInputs + 1];
  Route routes_[kMaxInputs + 1];
  size_t in_out_ = SIZE_MAX;
  // Inputs that were converted once and for all: any of one element, and one in a stage.
  std::optional<Operand> converted_[kMaxInputs];
  std::byte constant_bytes_[kMaxInputs][sizeof(ComplexDouble)];
};

}  // namespace stridewise::internal
