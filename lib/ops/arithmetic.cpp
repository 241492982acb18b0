// Sums, differences, products and powers of elements, and their signs.
#include "convert/element.h"
#include "ops/families/maps.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

Scalar negative_of(const Scalar& number) {
  if (number.type() == ScalarType::Double) return -value_as<double>(number);
  return negated(value_as<int64_t>(number));
}

Tensor& scale_and_add(KernelRuntimeContext& ctx, const MapArgument& first,
                      const MapArgument& second, const Scalar& alpha, bool subtracts,
                      OutDtype out_dtype, Tensor& out) {
  const auto call = check_map(ctx, subtracts ? Domain::NoBools : Domain::Any, {first, second});
  if (!call) return out;
  const bool is_whole = category(call->common) <= Category::Integer;
  if (alpha.type() == ScalarType::Double
          ? is_whole
          : alpha.type() == ScalarType::Bool && call->common != alpha.type()) {
    return refuse(ctx, out, {"alpha", Rule::Representable},
                  {" is a ", alpha.type(), ", which cannot scale a ", call->common});
  }
  if (value_as<double>(alpha) == 1) {
    return run_map(ctx, *call, subtracts ? Formula::Subtract : Formula::Add, out_dtype,
                   {first, second}, out);
  }
  return run_map(ctx, *call, Formula::AddScaled, out_dtype,
                 {first, second, MapArgument::constant(subtracts ? negative_of(alpha) : alpha)},
                 out);
}

}  // namespace

Tensor& add_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                const Scalar& alpha, Tensor& out) {
  return scale_and_add(ctx, {"self", self}, {"other", other}, alpha, false, OutDtype::Castable,
                       out);
}

Tensor& add_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       const Scalar& alpha, Tensor& out) {
  return scale_and_add(ctx, {"self", self}, {"other", other}, alpha, false, OutDtype::Same, out);
}

Tensor& sub_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                const Scalar& alpha, Tensor& out) {
  return scale_and_add(ctx, {"self", self}, {"other", other}, alpha, true, OutDtype::Castable, out);
}

Tensor& sub_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       const Scalar& alpha, Tensor& out) {
  return scale_and_add(ctx, {"self", self}, {"other", other}, alpha, true, OutDtype::Same, out);
}

Tensor& rsub_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                        const Scalar& alpha, Tensor& out) {
  return scale_and_add(ctx, {"other", other}, {"self", self}, alpha, true, OutDtype::Same, out);
}

Tensor& mul_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other, Tensor& out) {
  return map_row(ctx, {Formula::Multiply, Domain::Any, OutDtype::Castable},
                 {{"self", self}, {"other", other}}, out);
}

Tensor& mul_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       Tensor& out) {
  return map_row(ctx, {Formula::Multiply, Domain::Any, OutDtype::Same},
                 {{"self", self}, {"other", other}}, out);
}

Tensor& pow_Tensor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& exponent,
                              Tensor& out) {
  const MapArgument base{"self", self};
  const auto call = check_map(ctx, Domain::Any, {base, {"exponent", exponent}});
  if (!call) return out;
  const auto value = value_as<double>(exponent);
  if (category(call->common) == Category::Integer) {
    if (!check_value(ctx, "exponent", value_as<int64_t>(exponent), at_least(0))) return out;
    if (!is_within_range(call->common, exponent))
      return refuse_unrepresentable(ctx, out, "exponent", exponent, call->common);
  }
  // RMS norm takes squares, and GELU cubes.
  if (value == 2)
    return run_map(ctx, *call, Formula::Multiply, OutDtype::Castable, {base, base}, out);
  if (value == 3) return run_map(ctx, *call, Formula::Cube, OutDtype::Castable, {base}, out);
  return run_map(ctx, *call, Formula::Power, OutDtype::Castable, {base, {"exponent", exponent}},
                 out);
}

Tensor& neg_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  return map_row(ctx, {Formula::Negate, Domain::NoBools, OutDtype::Same}, {{"self", self}}, out);
}

Tensor& abs_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  return map_row(ctx, {Formula::Absolute, Domain::Any, OutDtype::Same}, {{"self", self}}, out);
}

}  // namespace stridewise
