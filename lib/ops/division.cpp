// Quotients, with and without rounding.
#include <algorithm>
#include <bit>

#include "ops/families/maps.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

// Whether the integers hold one that is 0 in the `common` dtype, which may be narrower.
bool holds_zero(const MapArgument& divisor, ScalarType common) {
  const bool is_narrowed = element_size(common) < element_size(divisor.type());
  const size_t bytes = element_size(divisor.type());
  const size_t kept = is_narrowed ? element_size(common) : bytes;
  const std::byte* const data = divisor.operand().view.data();
  const size_t end = divisor.tensor() != nullptr ? divisor.tensor()->nbytes() : bytes;
  const size_t low = std::endian::native == std::endian::little ? 0 : bytes - kept;
  for (size_t at = low; at < end; at += bytes) {
    if (std::all_of(data + at, data + at + kept,
                    [](std::byte each) { return each == std::byte{0}; }))
      return true;
  }
  return false;
}

Tensor& divide(KernelRuntimeContext& ctx, const Tensor& self, const MapArgument& other,
               std::optional<std::string_view> mode, OutDtype out_dtype, Tensor& out) {
  if (!mode)
    return map_row(ctx, {Formula::Divide, Domain::Fractions, out_dtype}, {{"self", self}, other},
                   out);
  if (mode != "trunc" && mode != "floor")
    return refuse(ctx, out, {"rounding_mode", Rule::Named},
                  {R"( must be "trunc", "floor" or none)"});
  const auto call = check_map(ctx, Domain::Real, {{"self", self}, other});
  if (!call) return out;
  if (category(call->common) <= Category::Integer && count_elements(call->sizes) != 0 &&
      holds_zero(other, call->common)) {
    return refuse(ctx, out, {"other", Rule::NonZero},
                  {" holds 0, by which no ", call->common, " can be divided"});
  }
  return run_map(ctx, *call, mode == "trunc" ? Formula::DivideTruncating : Formula::DivideFlooring,
                 out_dtype, {{"self", self}, other}, out);
}

}  // namespace

Tensor& div_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other, Tensor& out) {
  return divide(ctx, self, {"other", other}, std::nullopt, OutDtype::Castable, out);
}

Tensor& div_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       Tensor& out) {
  return divide(ctx, self, {"other", other}, std::nullopt, OutDtype::Same, out);
}

Tensor& div_out_mode(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                     std::optional<std::string_view> rounding_mode, Tensor& out) {
  return divide(ctx, self, {"other", other}, rounding_mode, OutDtype::Castable, out);
}

Tensor& div_scalar_mode_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                            std::optional<std::string_view> rounding_mode, Tensor& out) {
  return divide(ctx, self, {"other", other}, rounding_mode, OutDtype::Same, out);
}

}  // namespace stridewise
