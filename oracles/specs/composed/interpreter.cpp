#include "oracles/specs/composed/interpreter.h"

#include "oracles/case/text.h"
#include "oracles/specs/composed/functions.h"

namespace stridewise::suite::specs::composed {
namespace {

// Each step that waits for another holds a part of the stack.
constexpr int kMostDepth = 1200;

class Interpreter {
 public:
  Interpreter(const Definition& definition, const Case& call, const NamedSizes& sizes,
              Stepper& stepper)
      : definition_(definition),
        call_(call),
        sizes_(sizes),
        stepper_(stepper),
        values_(definition.slots.size()) {}

  const Value& value_of(size_t number) {
    std::optional<Value>& value = values_[number];
    const Slot& slot = definition_.slots[number];
    if (value) return *value;
    if (slot.step) {
      const int64_t outer = std::exchange(line_, slot.line);
      value = evaluate(*slot.step);
      line_ = outer;
    } else if (slot.form) {
      const Tensor& tensor = call_.tensors[call_.tensors_before(number)];
      value = Value::of(stepper_.input(tensor));
    } else {
      value = slot.is_size ? Value::of(sizes_.values[number]) : Value::of(call_.arguments[number]);
    }
    return *value;
  }

  // Of what failed.
  std::string place() const {
    return concat(line_ > 0 ? concat("line ", line_, ": ") : "", function_,
                  function_.empty() ? "" : ": ");
  }

 private:
  Value evaluate(const Expression& expression) {
    if (++depth_ > kMostDepth) throw StepError("too many steps depend on one another");
    Value value = evaluate_parts(expression);
    --depth_;
    return value;
  }

  Value evaluate_parts(const Expression& expression) {
    switch (expression.kind) {
      case Expression::Name:
        return value_of(expression.slot);
      case Expression::DataDtype:
        return Value::of(call_.tensors.front().dtype);
      case Expression::List:
        return list_of(expression.operands);
      case Expression::Choice:
        return evaluate(expression.operands[holds(expression.operands[1]) ? 0 : 2]);
      case Expression::Call:
        return result_of(expression);
      default:
        return expression.constant;
    }
  }

  bool holds(const Expression& condition) {
    const Value flag = evaluate(condition);
    if (!flag.is_whole()) throw StepError("'if' takes a flag; for tensors, there is where()");
    return flag.plain.integer != 0;
  }

  Value list_of(const std::vector<Expression>& entries) {
    Value list{.kind = Value::List};
    for (const Expression& entry : entries) {
      if (entry.kind == Expression::Leading) {
        for (const int64_t size : sizes_.leading) list.entries.push_back(Value::of(size));
        continue;
      }
      list.entries.push_back(evaluate(entry));
      if (list.entries.back().kind == Value::List) throw StepError("a list cannot hold a list");
    }
    return list;
  }

  Value result_of(const Expression& call) {
    Operands operands;
    operands.reserve(call.operands.size());
    for (const Expression& each : call.operands) operands.push_back({evaluate(each), each.keyword});
    function_ = call.function;
    Value result = apply(call, operands, stepper_);
    function_ = {};
    return result;
  }

  const Definition& definition_;
  const Case& call_;
  const NamedSizes& sizes_;
  Stepper& stepper_;
  std::vector<std::optional<Value>> values_;
  int64_t line_ = 0;
  std::string_view function_;
  int depth_ = 0;
};

}  // namespace

std::vector<Array> results_of(const Definition& definition, const Case& call,
                              const NamedSizes& sizes, Stepper& stepper) {
  Interpreter interpreter(definition, call, sizes, stepper);
  std::vector<Array> results;
  try {
    for (const Value& each : interpreter.value_of(definition.slots.size() - 1).entries) {
      if (each.kind != Value::Tensor) throw StepError("a result is no tensor");
      results.push_back(each.array);
    }
  } catch (const StepError& error) {
    throw StepError(interpreter.place() + error.what());
  }
  const Tensor& first = call.tensors.front();
  if (definition.schema.is_in_place &&
      (results.front().sizes != first.sizes || results.front().dtype != first.dtype))
    throw StepError("the result differs in shape or dtype from the tensor that is written");
  return results;
}

}  // namespace stridewise::suite::specs::composed
