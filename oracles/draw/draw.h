// The typed choices from which a spec draws the sizes and arguments of a valid call.
#pragma once

#include <initializer_list>

#include "oracles/case/case.h"
#include "oracles/draw/choices.h"

namespace stridewise::suite {

// Steers the draws towards what a target can take, so that few of them are wasted.
struct DrawOptions {
  bool malformed = true;
  bool overlap = true;
  bool misaligned = true;
  std::vector<Dtype> favoured_dtypes;  // none means all
  bool favours_contiguous = false;
  bool favours_channels_last = false;
  Ints sizes_of_interest;
};

// One Draw makes one case. It first picks what kind of sizes and layouts the case will have, so
// that operands agree with each other far more often than chance would have it.
//
// Given a scope it serves an enumeration: each method then offers a small, complete set of
// answers, and the chances named below do not apply.
class Draw {
 public:
  Draw(const Spec& spec, Choices& choices, const DrawOptions& options,
       std::optional<Spec::Scope> scope = std::nullopt);

  // One of low .. high.
  int64_t between(int64_t low, int64_t high);

  // True once in `odds`. An enumeration takes both ways.
  bool maybe(uint32_t odds = 2);

  // True once in `odds`. An enumeration never takes it.
  bool rarely(uint32_t odds);

  template <class List>
  auto one_of(const List& list) {
    return std::data(list)[between(0, std::ssize(list) - 1)];
  }
  int64_t one_of(std::initializer_list<int64_t> list) { return one_of<decltype(list)>(list); }

  // The position of one weight, in proportion to it.
  size_t weighted(std::initializer_list<uint32_t> weights);

  // A rank within the spec's ranks.
  int64_t rank();

  // The sizes of a tensor: small, empty, huge beside a 0, or around a vector's width.
  Ints sizes(int64_t rank);

  // How many leading dimensions to add; most often none.
  int64_t extra_dims();

  // Small counts, now and then 0 or a vector's width, whose product within a case is bounded.
  int64_t factor();
  Ints factors(int64_t count);

  // One of low .. high, favouring the two ends.
  int64_t position(int64_t low, int64_t high);

  // A dimension of a tensor; 0 at rank 0.
  int64_t dim(int64_t rank) { return position(0, std::max<int64_t>(rank, 1) - 1); }

  // A position among `count`, as it is or in its negative form. At count 0, 0 or -1.
  int64_t either_sign(int64_t position, int64_t count);
  Ints either_sign(Ints positions, int64_t count);

  Ints permutation(int64_t count);

  // A dim order for an operand or an argument, in keeping with the rest of the case.
  Ints order(int64_t rank);

  // The case's dtype; and any dtype, favouring the target's.
  Dtype dtype() const { return dtype_; }
  Dtype other_dtype();

  // A Scalar that most dtypes can hold; now and then one at the edge of some dtype.
  Argument scalar();

  // Whether this case is meant to break `rule`. The shared edits break most rules unaided; a spec
  // asks only about one that they seldom reach.
  bool breaking(std::string_view rule) const { return rule == aim_; }
  void aim_at(std::string_view rule);

  // These give the call its arguments. Dtypes, layouts and placement are drawn here.
  void set(std::string_view name, int64_t value) { call_.set(name, Argument::of_int(value)); }
  void set(std::string_view name, Ints list) { set(name, Argument::of_ints(std::move(list))); }
  void set(std::string_view name, Argument value) { call_.set(name, std::move(value)); }
  void tensor(std::string_view name, Ints sizes);
  void tensors(std::string_view name, const std::vector<Ints>& sizes);

  // An int64 tensor of values below `bound`.
  void index_tensor(std::string_view name, Ints sizes, int64_t bound);

  // Sometimes moves a tensor off its alignment, or makes an empty one null.
  void place(Tensor& tensor);

  Case& call() { return call_; }
  const DrawOptions& options() const { return options_; }
  bool is_exhaustive() const { return scope_.has_value(); }

 private:
  enum class Sizing { Small, Empty, Vector, RankLimit, HugeEmpty };
  enum class Layout { Contiguous, Own, Shared, ChannelsLast };

  int64_t size_near_a_width(int64_t most);
  Ints huge_empty_sizes(int64_t rank);
  Tensor operand(Ints sizes);

  Choices& choices_;
  const DrawOptions& options_;
  std::optional<Spec::Scope> scope_;
  Case call_;
  Sizing sizing_ = Sizing::Small;
  Layout layout_ = Layout::Own;
  Dtype dtype_ = Dtype::Float32;
  bool mixes_dtypes_ = false;
  bool negative_forms_ = false;
  int64_t growth_left_ = 48;
  std::optional<Ints> shared_order_;
  std::string_view aim_;
};

}  // namespace stridewise::suite
