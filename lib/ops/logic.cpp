// The logical and the bitwise operators.
#include "ops/families/maps.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

constexpr MapRow kLogicalAnd{Formula::And, Domain::Truths, OutDtype::Any};
constexpr MapRow kLogicalOr{Formula::Or, Domain::Truths, OutDtype::Any};
constexpr MapRow kLogicalXor{Formula::Xor, Domain::Truths, OutDtype::Any};
constexpr MapRow kIsZero{Formula::Equal, Domain::Any, OutDtype::Any};
constexpr MapRow kBitwiseAnd{Formula::And, Domain::Whole, OutDtype::Castable};
constexpr MapRow kBitwiseOr{Formula::Or, Domain::Whole, OutDtype::Castable};
constexpr MapRow kBitwiseXor{Formula::Xor, Domain::Whole, OutDtype::Castable};
constexpr MapRow kFlipBits{Formula::Xor, Domain::Whole, OutDtype::Same};
constexpr MapRow kShiftLeft{Formula::ShiftLeft, Domain::Whole, OutDtype::Castable};
constexpr MapRow kShiftRight{Formula::ShiftRight, Domain::Whole, OutDtype::Castable};

}  // namespace

Tensor& logical_and_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                        Tensor& out) {
  return map_row(ctx, kLogicalAnd, {{"self", self}, {"other", other}}, out);
}

Tensor& logical_or_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                       Tensor& out) {
  return map_row(ctx, kLogicalOr, {{"self", self}, {"other", other}}, out);
}

Tensor& logical_xor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                        Tensor& out) {
  return map_row(ctx, kLogicalXor, {{"self", self}, {"other", other}}, out);
}

Tensor& logical_not_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  const bool is_bool = self.scalar_type() == ScalarType::Bool;
  return map_row(ctx, is_bool ? kLogicalXor : kIsZero,
                 {{"self", self}, MapArgument::constant(is_bool)}, out);
}

Tensor& bitwise_and_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                               Tensor& out) {
  return map_row(ctx, kBitwiseAnd, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_and_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                               Tensor& out) {
  return map_row(ctx, kBitwiseAnd, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_or_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                              Tensor& out) {
  return map_row(ctx, kBitwiseOr, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_or_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                              Tensor& out) {
  return map_row(ctx, kBitwiseOr, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_xor_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                               Tensor& out) {
  return map_row(ctx, kBitwiseXor, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_xor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                               Tensor& out) {
  return map_row(ctx, kBitwiseXor, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_not_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  return map_row(ctx, kFlipBits, {{"self", self}, MapArgument::constant(-1)}, out);
}

Tensor& bitwise_left_shift_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self,
                                      const Tensor& other, Tensor& out) {
  return map_row(ctx, kShiftLeft, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_left_shift_Tensor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self,
                                             const Scalar& other, Tensor& out) {
  return map_row(ctx, kShiftLeft, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_right_shift_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self,
                                       const Tensor& other, Tensor& out) {
  return map_row(ctx, kShiftRight, {{"self", self}, {"other", other}}, out);
}

Tensor& bitwise_right_shift_Tensor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self,
                                              const Scalar& other, Tensor& out) {
  return map_row(ctx, kShiftRight, {{"self", self}, {"other", other}}, out);
}

}  // namespace stridewise
