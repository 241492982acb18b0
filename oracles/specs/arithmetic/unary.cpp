// The operators on each element of one tensor, and the clamps.
#include <numbers>

#include "oracles/specs/arithmetic/elementwise.h"

namespace stridewise::suite::specs::unary {
namespace {

constexpr Dtypes kToFloat{Dtypes::Floating, is_real};
constexpr Dtypes kFloats{Dtypes::Promoted, is_float, is_whole};
constexpr Dtypes kRealNumbers{Dtypes::Promoted, is_real_number};
constexpr Dtypes kOrdered{Dtypes::Promoted, is_real_number, is_complex};

const Check kHasBound{
    kSomeBound, [](const Case& call, Dtype) { return call.is_none("min") && call.is_none("max"); }};

// If the bounds cross, the upper one wins.
Interval clamp(In x, In low, In high) {
  const Interval raised = is_given(low) ? max(x, low) : x;
  return is_given(high) ? min(raised, high) : raised;
}

// Half of x times a gate, in any order.
Interval halved_times(In x, In gate) { return either(x * 0.5 * gate, x * gate * 0.5); }

Interval gelu(In x) { return halved_times(x, 1 + erf(x / std::numbers::sqrt2)); }

Interval gelu_by_tanh(In x) {
  constexpr double kScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return halved_times(x, 1 + tanh(rounded(kScale * (x + 0.044715 * (x * x * x)), 2)));
}

// At zero, either branch may be taken.
Interval by_sign(In x, In if_positive, In if_negative) {
  const Interval zero = x.with(0);
  return either_zero(either(where(x > zero, if_positive, if_negative),
                            where(x >= zero, if_positive, if_negative)));
}

Interval elu(In x, In alpha, In scale, In input_scale) {
  const Interval curve = expm1(x * input_scale);
  return by_sign(x, x * scale, either(curve * alpha * scale, curve * (alpha * scale)));
}

// The difference of two logarithms is as good as that of a quotient.
Interval logit(In x, In eps) {
  if (is_given(eps) && !(eps.high <= 0.5)) return x.unknown();
  const Interval p = is_given(eps) && eps.high >= 0 ? clamp(x, eps, stored(1 - eps)) : x;
  return loosened(rounded(log(p / (1 - p)), 1), 2, 1);
}

// PyTorch gives 0 for NaN, and NumPy NaN.
Interval sign(In x) {
  const Interval zero = x.with(0);
  const Interval value = where(x > zero, x.with(1), where(x < zero, x.with(-1), either_zero(zero)));
  return where(is_nan(x), either(value, x), value);
}

}  // namespace

std::vector<Spec> specs() {
  return specs_of({
      {on_self("_conj_physical"),
       {Dtypes::Promoted, has_arithmetic},
       same_dtype,
       [](In x) { return x; },
       [](ComplexIn z) { return conjugate(z); }},
      {on_self("abs"), kRealNumbers, same_dtype, [](In x) { return abs(x); }},
      {on_self("acos"), kToFloat, can_cast, [](In x) { return acos(x); }},
      {on_self("acosh"), kToFloat, can_cast, [](In x) { return acosh(x); }},
      {on_self("asin"), kToFloat, can_cast, [](In x) { return asin(x); }},
      {on_self("asinh"), kToFloat, can_cast, [](In x) { return asinh(x); }},
      {on_self("atan"), kToFloat, can_cast, [](In x) { return atan(x); }},
      {on_self("atanh"), kToFloat, can_cast, [](In x) { return atanh(x); }},
      {on_self("ceil"), kOrdered, same_dtype, [](In x) { return ceil(x); }},
      {.schema = on_self("clamp", "Scalar? min=None, Scalar? max=None"),
       .dtypes = kOrdered,
       .out_takes = same_dtype,
       .formula = [](In x, In low, In high) { return clamp(x, low, high); },
       .checks = {kHasBound}},
      {.schema = on_self("clamp.Tensor", "Tensor? min=None, Tensor? max=None"),
       .dtypes = kOrdered,
       .out_takes = can_cast,
       .formula = [](In x, In low, In high) { return clamp(x, low, high); },
       .checks = {kHasBound}},
      {on_self("cos"), kToFloat, can_cast, [](In x) { return cos(x); }},
      {on_self("cosh"), kToFloat, can_cast, [](In x) { return cosh(x); }},
      {on_self("elu", "Scalar alpha=1, Scalar scale=1, Scalar input_scale=1"), kFloats, same_dtype,
       [](In x, In alpha, In scale, In input_scale) { return elu(x, alpha, scale, input_scale); }},
      {on_self("erf"), kToFloat, can_cast, [](In x) { return erf(x); }},
      {on_self("exp"), kToFloat, can_cast, [](In x) { return exp(x); }},
      {on_self("expm1"), kToFloat, can_cast, [](In x) { return expm1(x); }},
      {on_self("floor"), kOrdered, same_dtype, [](In x) { return floor(x); }},
      {.schema = on_self("gelu", "*, str approximate=\"none\""),
       .dtypes = kFloats,
       .out_takes = same_dtype,
       .formula = [](In x) { return either_zero(gelu(x)); },
       .forms = {{"tanh", kFloats, [](In x) { return either_zero(gelu_by_tanh(x)); }}}},
      {on_self("hardtanh", "Scalar min_val=-1, Scalar max_val=1"), kOrdered, same_dtype,
       [](In x, In low, In high) { return clamp(x, low, high); }},
      {on_self("leaky_relu", "Scalar negative_slope=0.01"), kFloats, same_dtype,
       [](In x, In slope) { return by_sign(x, x, x * slope); }},
      {on_self("log"), kToFloat, can_cast, [](In x) { return log(x); }},
      {on_self("log10"), kToFloat, can_cast, [](In x) { return log10(x); }},
      {on_self("log1p"), kToFloat, can_cast, [](In x) { return log1p(x); }},
      {on_self("log2"), kToFloat, can_cast, [](In x) { return log2(x); }},
      {on_self("logit", "float? eps=None"), kToFloat, can_cast,
       [](In x, In eps) { return logit(x, eps); }},
      {on_self("neg"),
       {Dtypes::Promoted, is_number, is_bool},
       same_dtype,
       [](In x) { return -x; },
       [](ComplexIn z) { return -z; }},
      {on_self("reciprocal"), kToFloat, can_cast, [](In x) { return 1 / x; }},
      {on_self("relu"), kOrdered, same_dtype, [](In x) { return either_zero(max(x, x.with(0))); }},
      {on_self("round"), kRealNumbers, same_dtype, [](In x) { return round(x); }},
      {on_self("rsqrt"), kToFloat, can_cast, [](In x) { return rsqrt(x); }},
      {on_self("sigmoid"), kToFloat, can_cast, [](In x) { return sigmoid(x); }},
      {on_self("sign"),
       {Dtypes::Promoted, is_real, is_complex},
       same_dtype,
       [](In x) { return sign(x); }},
      {on_self("sin"), kToFloat, can_cast, [](In x) { return sin(x); }},
      {on_self("sinh"), kToFloat, can_cast, [](In x) { return sinh(x); }},
      {on_self("sqrt"), kToFloat, can_cast, [](In x) { return sqrt(x); }},
      {on_self("tan"), kToFloat, can_cast, [](In x) { return tan(x); }},
      {on_self("tanh"), kToFloat, can_cast, [](In x) { return tanh(x); }},
      {on_self("trunc"), kOrdered, same_dtype, [](In x) { return trunc(x); }},
  });
}

}  // namespace stridewise::suite::specs::unary
