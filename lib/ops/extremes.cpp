// The lesser and the greater of two elements, and the clamps.
#include "ops/families/maps.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

constexpr MapRow kMinimum{Formula::Minimum, Domain::Real, OutDtype::Castable};
constexpr MapRow kMaximum{Formula::Maximum, Domain::Real, OutDtype::Castable};

template <typename Limit>
Tensor& clamp(KernelRuntimeContext& ctx, const Tensor& self, const std::optional<Limit>& min,
              const std::optional<Limit>& max, OutDtype out_dtype, Tensor& out) {
  const auto row = [=](Formula formula) { return MapRow{formula, Domain::Real, out_dtype}; };
  if (min && max)
    return map_row(ctx, row(Formula::Clamp), {{"self", self}, {"min", *min}, {"max", *max}}, out);
  if (min) return map_row(ctx, row(Formula::Maximum), {{"self", self}, {"min", *min}}, out);
  if (max) return map_row(ctx, row(Formula::Minimum), {{"self", self}, {"max", *max}}, out);
  return refuse(ctx, out, {"min", Rule::Given}, {" or max must be given"});
}

}  // namespace

Tensor& minimum_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                    Tensor& out) {
  return map_row(ctx, kMinimum, {{"self", self}, {"other", other}}, out);
}

Tensor& maximum_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                    Tensor& out) {
  return map_row(ctx, kMaximum, {{"self", self}, {"other", other}}, out);
}

Tensor& clamp_out(KernelRuntimeContext& ctx, const Tensor& self, const std::optional<Scalar>& min,
                  const std::optional<Scalar>& max, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto is_real = [](const auto& bound) {
    return bound && bound->type() == ScalarType::Double;
  };
  if (category(self.scalar_type()) != Category::Integer || is_real(min) || is_real(max))
    return clamp(ctx, self, min, max, OutDtype::Same, out);

  // Converting such a bound would wrap it around.
  const auto [least, most] = integer_range(self.scalar_type());
  const auto within_range = [&](const std::optional<Scalar>& bound, bool is_min) {
    if (!bound || is_within_range(self.scalar_type(), *bound)) return bound;
    return is_min == (value_as<double>(*bound) < 0) ? std::optional(is_min ? least : most)
                                                    : std::nullopt;
  };
  const auto low = within_range(min, true);
  const auto high = within_range(max, false);
  if (min && !low) return refuse_unrepresentable(ctx, out, "min", *min, self.scalar_type());
  if (max && !high) return refuse_unrepresentable(ctx, out, "max", *max, self.scalar_type());
  return clamp(ctx, self, low, high, OutDtype::Same, out);
}

Tensor& clamp_tensor_out(KernelRuntimeContext& ctx, const Tensor& self,
                         const std::optional<Tensor>& min, const std::optional<Tensor>& max,
                         Tensor& out) {
  return clamp(ctx, self, min, max, OutDtype::Castable, out);
}

}  // namespace stridewise
