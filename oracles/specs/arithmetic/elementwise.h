// An elementwise operator as one row: its schema, its dtypes and its formula.
#pragma once

#include "oracles/interval/complex.h"
#include "oracles/interval/functions.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"

namespace stridewise::suite::specs {

// A formula takes the schema's tensors and numbers in their order, all in one dtype but for a mask.
using In = const Interval&;
using ComplexIn = const Complex&;

inline bool is_given(In operand) { return operand.arithmetic != nullptr; }

constexpr size_t kMostOperands = 4;

template <class Value>
class ElementFormula {
 public:
  ElementFormula() = default;

  template <class Lambda>
  ElementFormula(Lambda /*formula*/)
      : put_([](const Value* x, Evaluation& evaluation) { evaluation.put(0, apply<Lambda>(x)); }) {}

  void put(const Value* operands, Evaluation& evaluation) const { put_(operands, evaluation); }

 private:
  template <class Lambda, class... Taken>
  static auto apply(const Value* rest, const Taken&... taken) {
    if constexpr (std::is_invocable_v<Lambda, Taken...>) {
      return Lambda{}(taken...);
    } else {
      static_assert(sizeof...(Taken) < kMostOperands);
      return apply<Lambda>(rest + 1, taken..., *rest);
    }
  }

  void (*put_)(const Value* operands, Evaluation& evaluation) = nullptr;
};

struct Dtypes {
  enum Result {
    Promoted,  // the operands' common dtype
    Floating,  // the same, but float32 for integers and bools
    Compared,  // bool, from operands in their common dtype
  };

  Result result;
  bool (*has)(Dtype dtype);
  bool (*refuses)(Dtype common) = nullptr;  // on which the operator is not defined
};

// One of the operator's own rules.
struct Check {
  Rule rule;
  bool (*is_broken)(const Case& call, Dtype working);
};

inline constexpr Rule kSomeBound{"min.none", "at least one of min and max is given"};

struct Elementwise {
  // What the operator does for one value of its string argument.
  struct Form {
    std::string_view text;
    Dtypes dtypes;
    ElementFormula<Interval> formula;
  };

  Schema schema;
  Dtypes dtypes;
  bool (*out_takes)(Dtype result, Dtype out);
  ElementFormula<Interval> formula;
  ElementFormula<Complex> on_complex;  // if it has complex dtypes
  std::vector<Check> checks;
  std::vector<Form> forms;  // beside that for the argument's default

  // How it takes a Scalar `other` that is outside the range of its dtype, if that has a meaning.
  std::optional<Taken> far_other;
};

std::vector<Spec> specs_of(std::vector<Elementwise> rows);

// The schema of an operator that is "(Tensor self) -> Tensor", with more parameters if it has any.
Schema on_self(std::string_view name, std::string_view parameters = "");

}  // namespace stridewise::suite::specs
