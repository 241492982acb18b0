// Comparisons, logic, operations on bits, and selections by a mask.
#include "oracles/case/text.h"
#include "oracles/specs/arithmetic/elementwise.h"

namespace stridewise::suite::specs::comparison {
namespace {

constexpr Dtypes kEquated{Dtypes::Compared, has_arithmetic};
constexpr Dtypes kOrdered{Dtypes::Compared, is_real, is_complex};
constexpr Dtypes kTested{Dtypes::Compared, is_real};
constexpr Dtypes kBits{Dtypes::Promoted, is_whole, is_not_whole};
constexpr Dtypes kShifted{Dtypes::Promoted, is_integer, is_not_whole};
constexpr Dtypes kSelected{Dtypes::Promoted, has_arithmetic};

Interval truth(In x) { return converted(x, kBoolArithmetic); }

// One whose other operand may be a tensor or a Scalar.
struct Pair {
  std::string_view name;
  Dtypes dtypes;
  ElementFormula<Interval> formula;
  ElementFormula<Complex> on_complex;
  std::string_view scalar_overload = "Scalar";
};

}  // namespace

std::vector<Spec> specs() {
  const Pair pairs[] = {
      {"eq", kEquated, [](In a, In b) { return equal(a, b); },
       [](ComplexIn a, ComplexIn b) { return equal(a, b); }},
      {"ne", kEquated, [](In a, In b) { return ~equal(a, b); },
       [](ComplexIn a, ComplexIn b) { return ~equal(a, b); }},
      {"lt", kOrdered, [](In a, In b) { return a < b; }},
      {"le", kOrdered, [](In a, In b) { return a <= b; }},
      {"gt", kOrdered, [](In a, In b) { return a > b; }},
      {"ge", kOrdered, [](In a, In b) { return a >= b; }},
      {"bitwise_and", kBits, [](In a, In b) { return a & b; }},
      {"bitwise_or", kBits, [](In a, In b) { return a | b; }},
      {"bitwise_xor", kBits, [](In a, In b) { return a ^ b; }},
      {"bitwise_left_shift", kShifted, [](In a, In b) { return a << b; }, {}, "Tensor_Scalar"},
      {"bitwise_right_shift", kShifted, [](In a, In b) { return a >> b; }, {}, "Tensor_Scalar"},
  };
  std::vector<Elementwise> rows{
      {on_self("bitwise_not"), kBits, same_dtype, [](In x) { return ~x; }},
      {on_self("isinf"), kTested, same_dtype, [](In x) { return is_infinite(x); }},
      {on_self("isnan"), kTested, same_dtype, [](In x) { return is_nan(x); }},
      {on_self("logical_not"), kTested, any_dtype, [](In x) { return ~truth(x); }},
      {on_self("logical_and", "Tensor other"), kTested, any_dtype,
       [](In a, In b) { return truth(a) & truth(b); }},
      {on_self("logical_or", "Tensor other"), kTested, any_dtype,
       [](In a, In b) { return truth(a) | truth(b); }},
      {on_self("logical_xor", "Tensor other"), kTested, any_dtype,
       [](In a, In b) { return truth(a) ^ truth(b); }},
      {on_self("masked_fill.Scalar", "Tensor mask, Scalar value"), kSelected, same_dtype,
       [](In x, In mask, In value) { return where(mask, value, x); },
       [](ComplexIn x, ComplexIn mask, ComplexIn value) { return where(mask.real, value, x); }},
      {"aten::where.self(Tensor condition, Tensor self, Tensor other) -> Tensor", kSelected,
       same_dtype, [](In condition, In a, In b) { return where(condition, a, b); },
       [](ComplexIn condition, ComplexIn a, ComplexIn b) { return where(condition.real, a, b); }},
  };
  for (const Pair& pair : pairs) {
    const auto out_takes = pair.dtypes.result == Dtypes::Compared ? any_dtype : can_cast;
    rows.push_back({on_self(concat(pair.name, ".Tensor"), "Tensor other"), pair.dtypes, out_takes,
                    pair.formula, pair.on_complex});
    rows.push_back({on_self(concat(pair.name, ".", pair.scalar_overload), "Scalar other"),
                    pair.dtypes, out_takes, pair.formula, pair.on_complex});
  }
  return specs_of(std::move(rows));
}

}  // namespace stridewise::suite::specs::comparison
