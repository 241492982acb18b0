#include "oracles/specs/composed/numbers.h"

namespace stridewise::suite::specs::composed {
namespace {

struct OnNumbers {
  enum Gives { LikeOperands, Real, Whole, Truth };

  std::string_view name;
  size_t operands;
  Gives gives;
  double (*of)(double a, double b);
};

using enum OnNumbers::Gives;

constexpr OnNumbers kOnNumbers[] = {
    {"add", 2, LikeOperands, [](double a, double b) { return a + b; }},
    {"sub", 2, LikeOperands, [](double a, double b) { return a - b; }},
    {"mul", 2, LikeOperands, [](double a, double b) { return a * b; }},
    {"div", 2, Real, [](double a, double b) { return a / b; }},
    {"floor_divide", 2, LikeOperands, [](double a, double b) { return std::floor(a / b); }},
    {"remainder", 2, LikeOperands, [](double a, double b) { return a - b * std::floor(a / b); }},
    {"pow", 2, LikeOperands, [](double a, double b) { return std::pow(a, b); }},
    {"minimum", 2, LikeOperands, [](double a, double b) { return std::min(a, b); }},
    {"maximum", 2, LikeOperands, [](double a, double b) { return std::max(a, b); }},
    {"neg", 1, LikeOperands, [](double a, double) { return -a; }},
    {"abs", 1, LikeOperands, [](double a, double) { return std::fabs(a); }},
    {"sqrt", 1, Real, [](double a, double) { return std::sqrt(a); }},
    {"rsqrt", 1, Real, [](double a, double) { return 1 / std::sqrt(a); }},
    {"exp", 1, Real, [](double a, double) { return std::exp(a); }},
    {"log", 1, Real, [](double a, double) { return std::log(a); }},
    {"floor", 1, Whole, [](double a, double) { return std::floor(a); }},
    {"ceil", 1, Whole, [](double a, double) { return std::ceil(a); }},
    {"trunc", 1, Whole, [](double a, double) { return std::trunc(a); }},
    {"eq", 2, Truth, [](double a, double b) -> double { return a == b; }},
    {"ne", 2, Truth, [](double a, double b) -> double { return a != b; }},
    {"lt", 2, Truth, [](double a, double b) -> double { return a < b; }},
    {"le", 2, Truth, [](double a, double b) -> double { return a <= b; }},
    {"gt", 2, Truth, [](double a, double b) -> double { return a > b; }},
    {"ge", 2, Truth, [](double a, double b) -> double { return a >= b; }},
};

}  // namespace

std::optional<Value> of_numbers(std::string_view function, const Operands& operands) {
  const auto all_are = [&](bool (Value::*kind)() const) {
    return std::ranges::all_of(operands, kind, &Operand::value);
  };
  if (!all_are(&Value::is_number)) return std::nullopt;
  const auto* row = std::ranges::find(kOnNumbers, function, &OnNumbers::name);
  if (row == std::end(kOnNumbers) || row->operands != operands.size()) return std::nullopt;
  const double result = row->of(operands.front().value.real(), operands.back().value.real());
  if (row->gives == Truth) return Value::of(Argument::of_bool(result != 0));
  const bool is_whole =
      row->gives == Whole ||
      (row->gives == LikeOperands && all_are(&Value::is_whole) && !(std::floor(result) < result));
  if (!is_whole) return Value::of(Argument::of_real(result));
  if (!(std::fabs(result) <= 0x1p53)) throw StepError("it gives no whole number that is in range");
  return Value::of(static_cast<int64_t>(result));
}

}  // namespace stridewise::suite::specs::composed
