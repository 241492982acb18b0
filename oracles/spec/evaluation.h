// Works out the formula of an operator that computes: it reads the inputs, and gives each element
// of the results its bound.
#pragma once

#include <forward_list>

#include "oracles/case/cursor.h"
#include "oracles/interval/complex.h"
#include "oracles/interval/rows.h"
#include "oracles/spec/expectation.h"
#include "oracles/spec/inputs.h"

namespace stridewise::suite {

// What is unusual about an input value, the plainest first. A result's origins have the bit
// `1 << (kind - 1)` for each input that it was made of, which tells one bug of an operator from
// another.
enum class ValueKind { Ordinary, Negative, Zero, Large, Small, Huge, Infinite, Nan };

inline ValueKind least_plain_origin(const Interval& result) {
  return static_cast<ValueKind>(std::bit_width(result.origins));
}

// Whether an operand is taken in the working dtype's precision alone, or in a wider one as well. A
// Scalar may also be taken only in the wider one.
enum class Taken { AsIsOrRounded, Rounded, AsIs };

using Intervals = std::vector<Interval>;

// Gives the elements of an input in turn, or one Scalar again and again.
class Reader {
 public:
  Interval next() { return data_ == nullptr ? next_held() : part_at(element(), 0); }
  Complex next_complex();

  // It lasts until the next.
  Row next_row(int64_t length);

 private:
  friend class Evaluation;

  const std::byte* element() { return data_ + cursor_.next() * width_; }
  Interval part_at(const std::byte* element, int64_t part) const;
  Interval next_held();
  Interval in_working_dtype(const Interval& value) const;
  Interval taken(const Interval& value) const {
    return own_ == working_ ? value : in_working_dtype(value);
  }

  const std::byte* data_ = nullptr;
  const Interval* intervals_ = nullptr;  // in the place of data, for a step
  Cursor cursor_;
  int64_t width_ = 0;
  const Arithmetic* own_ = nullptr;
  const Arithmetic* working_ = nullptr;
  Taken how_ = Taken::AsIsOrRounded;
  Interval constant_;
  std::vector<Interval> row_;
};

// One part of one element of a result, as its tensor must hold it.
struct Bound {
  int64_t result;
  int64_t offset;  // in elements of the tensor's storage
  int64_t part;    // 1 for an imaginary one
  Interval values;
};

class Evaluation {
 public:
  using Take = std::function<bool(const Bound&)>;  // false stops the formula
  using Left = Pooled<const std::byte*>;           // the storage of each result, after a run

  // Runs the formula of a valid call that has its outs. Bounds come in the same order in every
  // manner, and last only while `take` has them. Where several results are right, they are those
  // of the one that is nearest to what the run `left`; with no run, they take in all.
  static void run(const Case& call, const Expectation& expectation, const Contents& inputs,
                  const Manner& manner, const Take& take, const Left& left = {});

  // Asks the relation of such a call about what a run left.
  static std::optional<Flaw> flaw(const Case& call, const Expectation& expectation,
                                  const Contents& inputs, const Left& left);

  const Case& call() const { return call_; }
  const Arithmetic& arithmetic(Dtype dtype) {
    return whole_ != nullptr ? whole_->step_arithmetic(dtype)
                             : arithmetic(part_dtype(dtype), manner_);
  }

  // For an operator that is composed of others. Runs the formula of one step, whose tensors are
  // contiguous and real, on intervals that are in a step's arithmetic. Its results are not rounded.
  std::vector<Intervals> run_step(const Case& step, const Expectation& expectation,
                                  std::span<const Intervals* const> inputs);
  const Arithmetic& step_arithmetic(Dtype dtype);

  // The elements of an input in row-major order, or with the dimensions in `order`, for arithmetic
  // in `dtype`.
  Reader read(const Tensor& input, Dtype dtype);
  Reader read(const Tensor& input, Dtype dtype, const Ints& order,
              Taken how = Taken::AsIsOrRounded);

  Reader read_broadcast(const Tensor& input, Dtype dtype, const Ints& sizes,
                        Taken how = Taken::AsIsOrRounded);
  Reader read(const Argument& number, Dtype dtype, Taken how = Taken::AsIsOrRounded);

  // The elements of a result are put in row-major order, unless this gives another.
  void set_order(int64_t result, const Ints& order);
  void put(int64_t result, const Interval& value);
  void put(int64_t result, const Complex& value);

  // Puts the choice that the run took, or else the first. There is at least one.
  void put_one_of(int64_t result, std::span<const Interval> choices);

  // The element of a real result that is to be put next, as the run left it; nothing with no run.
  std::optional<Interval> left_next(int64_t result) const;

  // All that the run left in a real result, in row-major order. It is for a relation.
  Reader read_result(int64_t result);

 private:
  struct Destination {
    Cursor cursor;
    const Arithmetic* arithmetic;
    bool is_complex;
    int64_t left;  // the elements that are yet to be put
  };

  Evaluation(const Case& call, const Expectation& expectation, const Contents& inputs,
             const Manner& manner, const Take& take, const Left& left, Evaluation* whole = nullptr);

  const Arithmetic& arithmetic(Dtype dtype, const Manner& manner);
  Reader reader_of(const Tensor& input, Dtype dtype, Cursor cursor, Taken how);
  void put_the_rest();
  Interval as_held(int64_t result, const Interval& value) const;
  void put_part(int64_t result, int64_t offset, int64_t part, const Interval& value) const;

  const Case& call_;
  const Expectation& expectation_;
  const Contents& inputs_;
  const Manner& manner_;
  const Take& take_;
  const Left& left_;
  Evaluation* whole_;  // of which this is a step
  std::span<const Intervals* const> step_inputs_;
  std::optional<Manner> step_manner_;
  std::forward_list<Arithmetic, PoolAllocator<Arithmetic>> arithmetics_;
  Pooled<Destination> destinations_;
};

// The tensor that holds a result, with the result's sizes. Those past the outs are inputs that the
// call updates.
Tensor holder_of(const Case& call, const Expectation& expectation, int64_t result);

}  // namespace stridewise::suite
