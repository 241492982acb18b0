// An operator as its file states it: a schema, shapes with named sizes, and steps.
#pragma once

#include "oracles/spec/registry.h"
#include "oracles/specs/composed/value.h"

namespace stridewise::suite::specs::composed {

struct Expression {
  enum Kind {
    Constant,
    Name,
    Leading,    // the sizes that `...` stands for, among the entries of a list
    DataDtype,  // the word `dtype`
    List,
    Choice,  // its operands are what it is if a flag is true, the flag, and what it is if not
    Call,
  };

  Kind kind = Constant;
  Value constant;
  size_t slot = 0;
  std::string function;
  std::vector<const Spec*> overloads;  // of the function, unless it is no operator of the suite's
  std::vector<Expression> operands;
  std::string keyword;  // by which it is passed, if it is an operand
};

// A sum of products, such as `start + 2*half`.
struct Size {
  struct Term {
    int64_t factor = 1;
    std::vector<size_t> slots;
  };

  std::vector<Term> terms;
};

struct TensorForm {
  std::optional<Dtype> dtype;  // none for that of the data
  bool has_leading = false;
  std::vector<Size> sizes;
  std::optional<Size> below;  // of integers
  std::string range_rule;     // the name of the rule that keeps them so
};

// All that has a name: the parameters in their order, then sizes and the results of steps.
struct Slot {
  std::string name;
  std::optional<TensorForm> form;
  std::optional<Expression> step;
  int64_t line = 0;  // of the step

  // Of a size, or of a parameter that is no tensor.
  bool is_size = false;
  std::vector<Argument> choices;  // if there are none, it is a whole number in the range
  int64_t least = 0;
  int64_t most = INT32_MAX;
};

struct Definition {
  Schema schema;
  std::string place;  // its file and first line
  std::string text;
  std::vector<Slot> slots;  // the last has the list of results
  bool has_rows = false;

  std::span<const Slot> parameters() const {
    return std::span(slots).first(schema.parameters.size());
  }
};

// The grammar is in docs/own-operators.md. `name` stands for the file in messages, and the steps
// are among `registry`'s operators. Throws InputError.
std::vector<Definition> read_definitions(std::string_view text, std::string_view name,
                                         const Registry& registry);

}  // namespace stridewise::suite::specs::composed
