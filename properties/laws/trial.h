// One trial of a law: its values, and calls of operators on them in freshly drawn layouts.
#pragma once

#include <stdexcept>
#include <variant>

#include "oracles/spec/inputs.h"
#include "oracles/target/contract.h"

namespace stridewise::suite {

// The target as a law sees it. Each call is judged against its spec, and the subject deals with a
// wrong one. The answer is whether the call was accepted and right.
class Subject {
 public:
  virtual ~Subject() = default;
  virtual const Contract& contract() const = 0;
  virtual bool judge(const Case& call) = 0;
  virtual bool judge_twice(const Case& call) = 0;  // in a row, in one setting
  virtual bool judge(const Case& call, const Contents& inputs, Contents& results) = 0;
};

// A tensor's logical contents, in row-major order, whatever its layout was.
struct Value {
  Dtype dtype;
  Ints sizes;
  Bytes bytes;

  int64_t rank() const { return std::ssize(sizes); }
  int64_t numel() const { return wrapped(product(sizes)); }
  bool operator==(const Value&) const = default;
};
using Values = std::vector<Value>;

// A call of the law was invalid or was refused by right, so the law says nothing here.
struct LawDoesNotApply {};

// Every call matched its spec, and yet the law failed: a spec or the law is wrong.
class LawBroken : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

class Trial {
 public:
  using Operand = std::pair<std::string_view, std::variant<Value, Values, int64_t, Ints>>;

  // `spec` is the operator that the law is first about, and gives the ranks to draw.
  Trial(const Spec& spec, Choices& choices, Subject& subject);

  const Spec& spec() const { return spec_; }
  Draw& draw() { return draw_; }
  Choices& choices() { return choices_; }
  Subject& subject() { return subject_; }
  const DrawOptions& options() const { return subject_.contract().draw_options(spec_); }

  // A value whose elements differ, of the trial's dtype; by default of drawn sizes.
  Value value();
  Value value(Ints sizes);

  // These throw LawDoesNotApply. Every operand gets a layout of its own.
  Value call(std::string_view name, std::initializer_list<Operand> operands);
  Values call_for_list(std::string_view name, std::initializer_list<Operand> operands);

  // Runs `model`, a valid call, on these inputs, after drawing all its layouts and outs anew.
  Values call_like(const Case& model, const Values& inputs);

  // Runs a call as it is, and says whether it was accepted and right.
  bool judge(const Case& call) { return subject_.judge(calls_.emplace_back(call)); }

  // The inputs of a valid call, filled as the judge would fill them.
  static Values inputs_of(const Case& call);

  // Throws LawBroken, listing the calls made so far.
  void require(bool holds) const;

 private:
  Values run(Draw& draw, const Values& inputs);

  const Spec& spec_;
  Choices& choices_;
  Subject& subject_;
  Draw draw_;
  std::vector<Case> calls_;
};

}  // namespace stridewise::suite
