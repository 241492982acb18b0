#include "ci/command/model/primitives.h"

#include <cmath>

namespace stridewise::suite {
namespace {

constexpr std::string_view kPrimitiveSpace = "executorch_prim::";

struct Primitive {
  enum Gives { Alike, Integer, Real };

  std::string_view name;
  Gives gives;
  double (*apply)(double a, double b);
};

// Sizes fit int32, so a double holds them exactly.
constexpr Primitive kPrimitives[] = {
    {"add", Primitive::Alike, [](double a, double b) { return a + b; }},
    {"sub", Primitive::Alike, [](double a, double b) { return a - b; }},
    {"mul", Primitive::Alike, [](double a, double b) { return a * b; }},
    {"floordiv", Primitive::Alike, [](double a, double b) { return std::floor(a / b); }},
    {"mod", Primitive::Alike, [](double a, double b) { return a - b * std::floor(a / b); }},
    {"sym_max", Primitive::Alike, [](double a, double b) { return std::max(a, b); }},
    {"sym_min", Primitive::Alike, [](double a, double b) { return std::min(a, b); }},
    {"neg", Primitive::Alike, [](double a, double) { return -a; }},
    {"truediv", Primitive::Real, [](double a, double b) { return a / b; }},
    {"sym_float", Primitive::Real, [](double a, double) { return a; }},
    {"ceil", Primitive::Integer, [](double a, double) { return std::ceil(a); }},
    {"round", Primitive::Integer, [](double a, double) { return std::nearbyint(a); }},
    {"trunc", Primitive::Integer, [](double a, double) { return std::trunc(a); }},
};

std::optional<double> number_in(const Argument& argument) {
  if (argument.kind == Argument::Kind::Real) return argument.real;
  if (argument.kind != Argument::Kind::Int) return std::nullopt;
  return static_cast<double>(argument.integer);
}

}  // namespace

bool is_primitive(std::string_view name) {
  return name.starts_with(kPrimitiveSpace) || name.starts_with("aten::sym_") ||
         name.starts_with("aten::_local_scalar_dense");
}

std::optional<Argument> primitive_result(std::string_view name, const Argument& a,
                                         const Argument& b) {
  if (!name.starts_with(kPrimitiveSpace)) return std::nullopt;
  name = name.substr(0, name.find('.')).substr(kPrimitiveSpace.size());
  const auto* primitive = std::ranges::find(kPrimitives, name, &Primitive::name);
  const std::optional<double> first = number_in(a);
  const std::optional<double> second = number_in(b);
  if (primitive == std::end(kPrimitives) || !first || !second) return std::nullopt;
  const double value = primitive->apply(*first, *second);
  const bool has_real = a.kind == Argument::Kind::Real || b.kind == Argument::Kind::Real;
  if (primitive->gives == Primitive::Real || (primitive->gives == Primitive::Alike && has_real))
    return Argument::of_real(value);
  if (std::fabs(value) < 0x1p53) return Argument::of_int(static_cast<int64_t>(value));
  return std::nullopt;
}

}  // namespace stridewise::suite
