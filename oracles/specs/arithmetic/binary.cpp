// Arithmetic on pairs of elements, or on elements and a Scalar.
#include "oracles/spec/inputs.h"
#include "oracles/specs/arithmetic/elementwise.h"
#include "oracles/specs/broadcast.h"

namespace stridewise::suite::specs::binary {
namespace {

constexpr Dtypes kAll{Dtypes::Promoted, has_arithmetic};
constexpr Dtypes kNumbers{Dtypes::Promoted, is_number};
constexpr Dtypes kRealNumbers{Dtypes::Promoted, is_real_number};
constexpr Dtypes kOrdered{Dtypes::Promoted, is_real, is_complex};
constexpr Dtypes kToFloat{Dtypes::Floating, has_arithmetic};

constexpr std::string_view kTensor = "Tensor other";
constexpr std::string_view kScalar = "Scalar other";

const Check kAlphaSuits{
    {"alpha.type",
     "alpha is a float only for a floating-point result, and a bool only for a bool one"},
    [](const Case& call, Dtype working) {
      const Argument::Kind kind = call.argument("alpha").kind;
      return kind == Argument::Kind::Real ? is_whole(working)
                                          : kind == Argument::Kind::Bool && !is_bool(working);
    }};

const Check kNoBool{{"self.dtype", "no bool is subtracted, or subtracted from"},
                    [](const Case& call, Dtype) {
                      return call.argument("other").kind == Argument::Kind::Bool ||
                             std::ranges::any_of(call.inputs(), is_bool, &Tensor::dtype);
                    }};

const Check kExponentSuits{{"exponent.negative", "no integer is raised to a negative Scalar"},
                           [](const Case& call, Dtype working) {
                             return is_whole(working) && call.integer("exponent") < 0;
                           }};

// A divisor of rank 0 may be wider than the dtype in which it divides.
bool divides_by_zero(const Case& call, Dtype working) {
  if (!is_integer(working) || product(*broadcast_sizes(call.inputs())) == 0) return false;
  if (call.input_count() == 1) return call.integer("other") == 0;
  const Tensor& other = call.tensors[1];
  const Wide room = call.tensors[0].capacity() + other.capacity() + other.numel();
  if ((!other.has_contents() && !other.alias && !is_bool(other.dtype)) ||
      room > kDefaultMaxCaseBytes)
    return false;
  const Bytes elements = elements_of(call, 1);
  const Dtype narrower =
      element_bytes(working) < element_bytes(other.dtype) ? working : other.dtype;
  for (size_t at = 0; at < elements.size(); at += element_bytes(other.dtype)) {
    if (load_bits(narrower, &elements[at]) == 0) return true;
  }
  return false;
}
const Check kDivisorSuits{kNoZeroDivisor, divides_by_zero};

// An alpha of 0 has no sign.
Interval plus(In a, In b, In alpha) {
  const Interval sum = a + b * alpha;
  return !alpha.is_exact() && alpha.has_zero() ? either_zero(sum) : sum;
}

Elementwise add(Schema schema, bool (*out_takes)(Dtype, Dtype)) {
  return {std::move(schema),
          kAll,
          out_takes,
          [](In a, In b, In alpha) { return plus(a, b, alpha); },
          [](ComplexIn a, ComplexIn b, ComplexIn alpha) { return a + b * alpha; },
          {kAlphaSuits}};
}

Elementwise sub(Schema schema, bool (*out_takes)(Dtype, Dtype)) {
  return {std::move(schema),
          kNumbers,
          out_takes,
          [](In a, In b, In alpha) { return plus(a, -b, alpha); },
          [](ComplexIn a, ComplexIn b, ComplexIn alpha) { return a - b * alpha; },
          {kNoBool, kAlphaSuits}};
}

Elementwise mul(Schema schema, bool (*out_takes)(Dtype, Dtype)) {
  return {std::move(schema), kAll, out_takes, [](In a, In b) { return a * b; },
          [](ComplexIn a, ComplexIn b) { return a * b; }};
}

Elementwise div(Schema schema, bool (*out_takes)(Dtype, Dtype)) {
  return {std::move(schema), kToFloat, out_takes, [](In a, In b) { return a / b; },
          [](ComplexIn a, ComplexIn b) { return a / b; }};
}

// An integer wraps around. A factor is not cut to 16 bits, as a scaled loss needs.
Elementwise with_any_other(Elementwise row, Taken how = Taken::AsIsOrRounded) {
  row.far_other = how;
  return row;
}

Elementwise with_rounding_modes(Elementwise row) {
  row.checks = {kDivisorSuits};
  row.forms = {{"trunc", kRealNumbers, [](In a, In b) { return trunc(quotient(a, b)); }},
               {"floor", kRealNumbers, [](In a, In b) { return floor_quotient(a, b); }}};
  return row;
}

Elementwise dividing(Schema schema, ElementFormula<Interval> formula) {
  return {std::move(schema), kRealNumbers, can_cast, formula, {}, {kDivisorSuits}};
}

// A square root differs from the power at -0 and -inf.
Interval power_by_scalar(In x, In exponent) {
  if (x.is_exact() || exponent.magnitude() != 0.5) return pow(x, exponent);
  return either(pow(x, exponent), exponent.low > 0 ? sqrt(x) : rsqrt(x));
}

}  // namespace

std::vector<Spec> specs() {
  return specs_of({
      add(on_self("add.Tensor", "Tensor other, *, Scalar alpha=1"), can_cast),
      with_any_other(add(on_self("add.Scalar", "Scalar other, Scalar alpha=1"), same_dtype)),
      sub(on_self("sub.Tensor", "Tensor other, *, Scalar alpha=1"), can_cast),
      with_any_other(sub(on_self("sub.Scalar", "Scalar other, Scalar alpha=1"), same_dtype)),
      {on_self("rsub.Scalar", "Scalar other, Scalar alpha=1"),
       kNumbers,
       same_dtype,
       [](In a, In b, In alpha) { return plus(b, -a, alpha); },
       [](ComplexIn a, ComplexIn b, ComplexIn alpha) { return b - a * alpha; },
       {kNoBool, kAlphaSuits}},
      mul(on_self("mul.Tensor", kTensor), can_cast),
      with_any_other(mul(on_self("mul.Scalar", kScalar), same_dtype), Taken::AsIs),
      div(on_self("div.Tensor", kTensor), can_cast),
      with_any_other(div(on_self("div.Scalar", kScalar), same_dtype), Taken::AsIs),
      with_rounding_modes(div(on_self("div.Tensor_mode", "Tensor other, *, str? rounding_mode")
                                  .with_outs_as("out_mode"),
                              can_cast)),
      with_rounding_modes(
          div(on_self("div.Scalar_mode", "Scalar other, *, str? rounding_mode"), same_dtype)),
      dividing(on_self("floor_divide", kTensor), [](In a, In b) { return floor_quotient(a, b); }),
      dividing(on_self("fmod.Tensor", kTensor), [](In a, In b) { return fmod(a, b); }),
      dividing(on_self("fmod.Scalar", kScalar), [](In a, In b) { return fmod(a, b); }),
      dividing(on_self("remainder.Tensor", kTensor), [](In a, In b) { return remainder(a, b); }),
      dividing(on_self("remainder.Scalar", kScalar), [](In a, In b) { return remainder(a, b); }),
      {on_self("pow.Tensor_Tensor", "Tensor exponent"), kRealNumbers, can_cast,
       [](In a, In b) { return pow(a, b); }},
      {on_self("pow.Tensor_Scalar", "Scalar exponent"),
       kRealNumbers,
       can_cast,
       [](In a, In b) { return power_by_scalar(a, b); },
       {},
       {kExponentSuits}},
      {"aten::pow.Scalar(Scalar self, Tensor exponent) -> Tensor", kRealNumbers, can_cast,
       [](In a, In b) { return pow(a, b); }},
      {on_self("atan2", kTensor),
       {Dtypes::Floating, is_real},
       can_cast,
       [](In y, In x) { return atan2(y, x); }},
      {on_self("maximum", kTensor), kOrdered, can_cast, [](In a, In b) { return max(a, b); }},
      {on_self("minimum", kTensor), kOrdered, can_cast, [](In a, In b) { return min(a, b); }},
  });
}

}  // namespace stridewise::suite::specs::binary
