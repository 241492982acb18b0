// The comparisons.
#include "ops/families/maps.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

constexpr MapRow kEqual{Formula::Equal, Domain::Any, OutDtype::Any};
constexpr MapRow kNotEqual{Formula::NotEqual, Domain::Any, OutDtype::Any};
constexpr MapRow kLess{Formula::Less, Domain::Real, OutDtype::Any};
constexpr MapRow kLessOrEqual{Formula::LessOrEqual, Domain::Real, OutDtype::Any};

}  // namespace

Tensor& eq_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out) {
  return map_row(ctx, kEqual, {{"self", self}, {"other", other}}, out);
}

Tensor& eq_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out) {
  return map_row(ctx, kEqual, {{"self", self}, {"other", other}}, out);
}

Tensor& ne_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out) {
  return map_row(ctx, kNotEqual, {{"self", self}, {"other", other}}, out);
}

Tensor& ne_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out) {
  return map_row(ctx, kNotEqual, {{"self", self}, {"other", other}}, out);
}

Tensor& lt_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out) {
  return map_row(ctx, kLess, {{"self", self}, {"other", other}}, out);
}

Tensor& lt_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out) {
  return map_row(ctx, kLess, {{"self", self}, {"other", other}}, out);
}

Tensor& le_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out) {
  return map_row(ctx, kLessOrEqual, {{"self", self}, {"other", other}}, out);
}

Tensor& le_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out) {
  return map_row(ctx, kLessOrEqual, {{"self", self}, {"other", other}}, out);
}

Tensor& gt_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out) {
  return map_row(ctx, kLess, {{"other", other}, {"self", self}}, out);
}

Tensor& gt_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out) {
  return map_row(ctx, kLess, {{"other", other}, {"self", self}}, out);
}

Tensor& ge_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out) {
  return map_row(ctx, kLessOrEqual, {{"other", other}, {"self", self}}, out);
}

Tensor& ge_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out) {
  return map_row(ctx, kLessOrEqual, {{"other", other}, {"self", self}}, out);
}

}  // namespace stridewise
