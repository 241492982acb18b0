#include "oracles/specs/composed/functions.h"

#include "oracles/case/text.h"
#include "oracles/interval/functions.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/broadcast.h"
#include "oracles/specs/composed/composed.h"
#include "oracles/specs/composed/numbers.h"

namespace stridewise::suite::specs::composed {
namespace {

Interval as_it_is(const Interval& x) { return x; }

Value entry_of(const Value& list, const Value& place) {
  const std::optional<int64_t> position = wrap(place.plain.integer, std::ssize(list.entries));
  if (!place.is_whole() || !position) throw StepError("the list has no such entry");
  return list.entries[*position];
}

Value count_of_elements(const Value& list) {
  Wide count = 1;
  for (const Value& size : list.entries) count = times(count, size.plain.integer);
  if (!std::ranges::all_of(list.entries, &Value::is_whole) || count != wrapped(count))
    throw StepError("it takes a list of sizes");
  return Value::of(wrapped(count));
}

Value converted_to(const Array& array, Dtype dtype, Stepper& stepper) {
  if (!is_real(dtype)) throw StepError(concat("the suite has no bound for ", dtype_name(dtype)));
  if (array.dtype != dtype) return Value::of(stepper.map(array, dtype, Array::Whole, as_it_is));
  Array same = array;
  if (same.rounding != Array::None) same.rounding = Array::Whole;
  return Value::of(std::move(same));
}

Value of_floats(const Array& array, Stepper& stepper, Interval (*formula)(const Interval&)) {
  if (!is_float(array.dtype)) throw StepError("it takes floats");
  return Value::of(stepper.map(array, array.dtype, Array::WithinRange, formula));
}

Value multiplied(const Value& left, const Value& right, Stepper& stepper) {
  std::array<Tensor, 2> batches;
  for (size_t i = 0; const Value* factor : {&left, &right}) {
    const Ints& sizes = factor->array.sizes;
    if (sizes.size() < 2) throw StepError("it takes tensors of two dimensions or more");
    batches[i++].sizes.assign(sizes.begin(), sizes.end() - 2);
  }
  const std::optional<Ints> batch = broadcast_sizes(batches);
  if (!batch) throw StepError("the leading sizes of the factors do not broadcast");
  const auto before_matrix = [](Ints sizes, const Value& like) {
    sizes.insert(sizes.end(), like.array.sizes.end() - 2, like.array.sizes.end());
    return Operand{Value::of(sizes)};
  };
  const auto stacked = [&](const Value& factor) {
    const Value whole = stepper.take("expand_copy", {{factor}, before_matrix(*batch, factor)});
    const Ints count{wrapped(std::min<Wide>(product(*batch), INT64_MAX))};
    return Operand{stepper.take("view_copy", {{whole}, before_matrix(count, factor)})};
  };
  const Value result = stepper.take("bmm", {stacked(left), stacked(right)});
  return stepper.take("view_copy", {{result}, before_matrix(*batch, result)});
}

struct Function {
  std::string_view name;
  std::string_view usage;
  std::vector<Value::Kind> takes;
  Value (*run)(const Operands& x, Stepper& stepper);
};

const std::vector<Function>& own_functions() {
  using enum Value::Kind;
  static const std::vector<Function> kFunctions{
      {"entry",
       "LIST[PLACE]",
       {List, Plain},
       [](auto& x, auto&) { return entry_of(x[0].value, x[1].value); }},
      {"shape",
       "shape(TENSOR)",
       {Tensor},
       [](auto& x, auto&) { return Value::of(x[0].value.array.sizes); }},
      {"count",
       "count(LIST)",
       {List},
       [](auto& x, auto&) { return count_of_elements(x[0].value); }},
      {"to",
       "to(TENSOR, DTYPE)",
       {Tensor, Type},
       [](auto& x, auto& stepper) {
         return converted_to(x[0].value.array, x[1].value.array.dtype, stepper);
       }},
      {"widen",
       "widen(TENSOR)",
       {Tensor},
       [](auto& x, auto& stepper) {
         const Array& array = x[0].value.array;
         return converted_to(array, array.dtype == Dtype::Float64 ? array.dtype : Dtype::Float32,
                             stepper);
       }},
      {"square",
       "square(TENSOR)",
       {Tensor},
       [](auto& x, auto& stepper) { return of_floats(x[0].value.array, stepper, square); }},
      {"silu",
       "silu(TENSOR)",
       {Tensor},
       [](auto& x, auto& stepper) {
         return of_floats(x[0].value.array, stepper,
                          [](const Interval& y) { return y * sigmoid(y); });
       }},
      {"matmul",
       "matmul(TENSOR, TENSOR)",
       {Tensor, Tensor},
       [](auto& x, auto& stepper) { return multiplied(x[0].value, x[1].value, stepper); }},
  };
  return kFunctions;
}

// Two intervals that stand for one number have a tighter product than two others.
bool is_squaring(const Expression& call, const Operands& operands) {
  if (operands.size() != 2 || operands[0].value.kind != Value::Tensor ||
      !is_float(operands[0].value.array.dtype))
    return false;
  const Value& other = operands[1].value;
  const auto is_first_name = [&](const Expression& each) {
    return each.kind == Expression::Name && each.slot == call.operands[0].slot;
  };
  return (call.function == "pow" && other.is_number() && other.real() == 2) ||
         (call.function == "mul" && std::ranges::all_of(call.operands, is_first_name));
}

}  // namespace

std::vector<const Spec*> steps_named(std::string_view name, const Registry& registry) {
  const std::string plain(name == "reshape" ? "view" : name);
  std::vector<const Spec*> overloads;
  for (const Spec& spec : registry.specs()) {
    const std::string& base = spec.schema.base;
    if ((base == plain || base == "_" + plain || base == plain + "_copy" ||
         (plain.find('.') != plain.npos && &spec == registry.find(plain))) &&
        is_step(spec))
      overloads.push_back(&spec);
  }
  return overloads;
}

std::vector<std::string_view> own_function_names() {
  std::vector<std::string_view> names;
  for (const Function& each : own_functions()) names.push_back(each.name);
  return names;
}

Value apply(const Expression& call, const Operands& operands, Stepper& stepper) {
  if (std::optional<Value> number = of_numbers(call.function, operands)) return std::move(*number);
  if (is_squaring(call, operands)) return of_floats(operands[0].value.array, stepper, square);
  if (!call.overloads.empty()) return stepper.take(call.overloads, operands);
  const Function& function = *std::ranges::find(own_functions(), call.function, &Function::name);
  const auto suits = [](const Operand& operand, Value::Kind kind) {
    return operand.value.kind == kind && operand.keyword.empty();
  };
  if (!std::ranges::equal(operands, function.takes, suits))
    throw StepError(concat("its operands do not suit `", function.usage, "`"));
  return function.run(operands, stepper);
}

}  // namespace stridewise::suite::specs::composed
