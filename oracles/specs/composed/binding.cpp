#include "oracles/specs/composed/binding.h"

#include "oracles/case/absent.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/specs/arithmetic/dtypes.h"

namespace stridewise::suite::specs::composed {
namespace {

// Room for these keeps the inputs where an expectation has seen them.
constexpr size_t kMostOutsOfFormula = 4;

std::optional<Dtype> common_float_dtype(const Operands& operands) {
  Promotion promotion;
  const auto add = [&](const Value& value) {
    if (value.kind == Value::Tensor && is_float(value.array.dtype))
      promotion.add(Tensor{.dtype = value.array.dtype, .sizes = Ints(!value.array.sizes.empty())});
  };
  for (const Operand& operand : operands) {
    add(operand.value);
    std::ranges::for_each(operand.value.entries, add);
  }
  return promotion.dtype();
}

class Binder {
 public:
  Binder(const Spec& spec, std::optional<Dtype> common, bool takes_numbers_as_tensors)
      : step_{call_of(spec), {}, common},
        common_(common),
        takes_numbers_as_tensors_(takes_numbers_as_tensors) {}

  std::optional<BoundStep> bind(const Operands& operands) && {
    const std::vector<Parameter>& parameters = step_.call.schema->parameters;
    size_t used = 0;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const Parameter& parameter = parameters[i];
      const auto given = i < operands.size() && operands[i].keyword.empty()
                             ? operands.begin() + static_cast<std::ptrdiff_t>(i)
                             : std::ranges::find(operands, parameter.name, &Operand::keyword);
      Argument& argument = step_.call.arguments[i];
      if (given != operands.end()) {
        ++used;
        if (!set(argument, parameter, given->value)) return std::nullopt;
      } else if (!parameter.fallback && !parameter.is_optional) {
        if (parameter.role != Role::Bool) return std::nullopt;
        argument = Argument::of_bool(false);
      }
    }
    if (used < operands.size()) return std::nullopt;
    step_.call.tensors.reserve(step_.call.tensors.size() + kMostOutsOfFormula);
    return std::move(step_);
  }

 private:
  bool add_tensor(const Parameter& parameter, const Value& value) {
    Tensor tensor = absent_tensor();
    if (value.kind == Value::Tensor) {
      // A mask among indices would make sizes depend on the data.
      if (parameter.holds_indices && !is_integer(value.array.dtype)) return false;
      tensor = Tensor::of(value.array.dtype, value.array.sizes);
    } else if (value.is_number() && takes_numbers_as_tensors_) {
      Promotion promotion;
      promotion.add(value.plain);
      const bool steers = parameter.is_mask || parameter.holds_indices;
      tensor = Tensor::of(common_ && !steers ? *common_ : *promotion.dtype(), {});
    } else if (!value.is(Argument::Kind::None) || !parameter.may_list_none) {
      return false;
    }
    if (is_float(tensor.dtype)) tensor.dtype = working_dtype_for(common_.value_or(tensor.dtype));
    step_.call.tensors.push_back(std::move(tensor));
    step_.inputs.push_back(&value);
    return true;
  }

  bool set(Argument& argument, const Parameter& parameter, const Value& value) {
    const Role role = parameter.role;
    argument = value.plain;
    if (value.is(Argument::Kind::None)) return parameter.is_optional;
    const std::span<const Value> list =
        value.kind == Value::List ? std::span(value.entries) : std::span(&value, 1);
    if (is_tensor(role)) {
      argument = {.kind = Argument::Kind::Tensors, .integer = std::ssize(list)};
      return (role == Role::TensorList) == (value.kind == Value::List) &&
             std::ranges::all_of(list, [&](auto& each) { return add_tensor(parameter, each); });
    }
    if (is_int_list(role) || role == Role::Bools) {
      argument = Argument::of_ints({});
      for (const Value& each : list) argument.ints.push_back(each.plain.integer);
      return std::ranges::all_of(list, &Value::is_whole);
    }
    if (role == Role::Dtype && value.kind == Value::Type) {
      step_.real_dtype = value.array.dtype;
      argument = Argument::of_int(static_cast<int64_t>(working_dtype_for(value.array.dtype)));
      return true;
    }
    if (role == Role::Real) argument = Argument::of_real(value.real());
    if (role == Role::Real || role == Role::Scalar) return value.is_number();
    if (role == Role::String) return value.is(Argument::Kind::String);
    return role == Role::Bool ? value.is(Argument::Kind::Bool)
                              : is_int(role) && value.is(Argument::Kind::Int);
  }

  BoundStep step_;
  std::optional<Dtype> common_;
  bool takes_numbers_as_tensors_;
};

}  // namespace

Dtype working_dtype_for(Dtype dtype) {
  return is_float(dtype) && dtype != Dtype::Float64 ? Dtype::Float32 : dtype;
}

BoundStep bind(std::span<const Spec* const> overloads, const Operands& operands) {
  const std::optional<Dtype> common = common_float_dtype(operands);
  for (const bool takes_numbers_as_tensors : {false, true}) {
    for (const Spec* spec : overloads) {
      if (auto step = Binder(*spec, common, takes_numbers_as_tensors).bind(operands))
        return std::move(*step);
    }
  }
  std::string message = "its operands do not suit";
  for (const Spec* spec : overloads)
    message +=
        concat(spec == overloads.front() ? " `" : " or `", signature_text(spec->schema), "`");
  throw StepError(message);
}

}  // namespace stridewise::suite::specs::composed
