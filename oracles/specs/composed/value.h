// What a step of a composed operator takes and gives.
#pragma once

#include <memory>

#include "oracles/spec/evaluation.h"

namespace stridewise::suite::specs::composed {

// The steps cannot be taken on this call. The message says why.
class StepError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A tensor between two steps. Its elements are in float32 or float64 whatever its float dtype.
struct Array {
  // Whether a kernel may round the elements to a 16-bit dtype before it goes on with them. It may
  // let them overflow only where the definition asks for that dtype.
  enum Rounding { None, WithinRange, Whole };

  Dtype dtype = Dtype::Float32;
  Ints sizes;
  std::shared_ptr<const Intervals> elements;  // row-major; null where only shapes are worked out
  Rounding rounding = None;
};

struct Value {
  enum Kind { Plain, Type, List, Tensor };

  Kind kind = Plain;
  Argument plain;  // none, a number, a flag or a string
  Array array;     // of a type, only the dtype
  std::vector<Value> entries;

  static Value of(Argument plain) { return {.plain = std::move(plain)}; }
  static Value of(int64_t number) { return of(Argument::of_int(number)); }
  static Value of(Dtype dtype) { return {.kind = Type, .array = {.dtype = dtype}}; }
  static Value of(Array array) { return {.kind = Tensor, .array = std::move(array)}; }
  static Value of(const Ints& numbers) {
    Value list{.kind = List};
    for (const int64_t number : numbers) list.entries.push_back(of(number));
    return list;
  }

  bool is(Argument::Kind wanted) const { return kind == Plain && plain.kind == wanted; }
  bool is_whole() const { return is(Argument::Kind::Int) || is(Argument::Kind::Bool); }
  bool is_number() const { return is_whole() || is(Argument::Kind::Real); }
  double real() const { return is_whole() ? static_cast<double>(plain.integer) : plain.real; }
};

struct Operand {
  Value value;
  std::string_view keyword;  // empty for one that is given by its position
};
using Operands = std::vector<Operand>;

}  // namespace stridewise::suite::specs::composed
