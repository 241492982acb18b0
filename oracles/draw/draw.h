// The typed choices from which a spec draws the sizes and arguments of a valid call.
#pragma once

#include <functional>
#include <initializer_list>

#include "oracles/case/choices.h"
#include "oracles/spec/spec.h"

namespace stridewise::suite {

// Steers the draws towards what a target can take, so that few of them are wasted.
struct DrawOptions {
  uint32_t promises = STRIDEWISE_CHECKS_MALFORMED | STRIDEWISE_CHECKS_OVERLAP |
                      STRIDEWISE_TAKES_MISALIGNED | STRIDEWISE_TAKES_STRIDES |
                      STRIDEWISE_TAKES_ANY_BOOL;
  std::vector<Dtype> favoured_dtypes;  // none means all
  bool favours_contiguous = false;
  bool favours_channels_last = false;
  Ints sizes_of_interest;
  int64_t shapes = 0;  // how many sets of sizes and arguments valid draws keep to; 0 for any
  std::function<bool(const Case&)> may_refuse;  // by a restriction; none means never

  // The favoured dtypes, or else all. The plainest comes first.
  std::vector<Dtype> dtypes() const;

  // Of those, the ones that an operator has; or else all that it has.
  std::vector<Dtype> dtypes(const Spec& spec) const;

  bool has(uint32_t promise) const { return (promises & promise) != 0; }
};

// No ordinary draw has tensors of more bytes than this.
constexpr int64_t kMaxDrawnBytes = int64_t{1} << 20;

constexpr int64_t kMostDrawnSeed = 999'999;

// The most outs that a spec's draw gives a call. Longer lists make slow cases, and reach nothing
// new.
constexpr int64_t kMaxDrawnOuts = 130;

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
  int64_t rank() { return rank_from(call_.spec->ranks.min); }
  int64_t rank_from(int64_t low);

  // The sizes of a tensor: small, empty, huge beside a 0, around a vector's width, or with
  // a product at a limit.
  Ints sizes(int64_t rank) { return sizes_not_empty_at(rank, {}); }
  Ints sizes_not_empty_at(int64_t rank, const Ints& dims);

  // Now and then makes one of `dims` long, as the rows of real models are, and the others short.
  void lengthen(Ints& sizes, const Ints& dims);

  // How many times larger than the sizes drawn so far the result may become.
  int64_t growth_left() const { return growth_left_; }

  // The most elements that a result is given room for.
  int64_t most_result_elements() const;

  // The most bytes that the tensors of the case may take.
  int64_t most_bytes() const { return most_bytes_; }

  // How many leading dimensions to add; most often none.
  int64_t extra_dims();

  // Small counts, now and then 0 or a vector's width, whose product within a case is bounded.
  int64_t factor();
  Ints factors(int64_t count);

  // The side of a square block.
  int64_t block_side();

  // How many tensors a list has: 1 or more.
  int64_t list_length();

  // One of 0 .. size, seldom 0.
  int64_t part(int64_t size);

  // A size to stand beside `size`: often the same, and never much larger.
  int64_t size_like(int64_t size);

  // A step through `size` positions: 1 or more.
  int64_t step(int64_t size);

  // How far to go past `size`: 1 or more, and now and then to the end of int64.
  int64_t excess(int64_t size);

  // What to add at one end of a dimension: one of least .. most.
  int64_t pad(int64_t size, int64_t least, int64_t most = INT32_MAX);

  // How many indices to take into `size` positions, and the sizes of an index tensor that looks
  // along `dim` of a tensor.
  int64_t index_count(int64_t size);
  Ints index_sizes(const Ints& sizes, int64_t dim);

  // One of low .. high, favouring the two ends.
  int64_t position(int64_t low, int64_t high);

  // A dimension of a tensor; 0 at rank 0.
  int64_t dim(int64_t rank) { return position(0, std::max<int64_t>(rank, 1) - 1); }

  // Any of a tensor's dimensions, each at most once. Rank 0 has the one dim 0.
  Ints some_dims(int64_t rank);

  // A position among `count`, as it is or in its negative form. At count 0, 0 or -1.
  int64_t either_sign(int64_t position, int64_t count);
  Ints either_sign(Ints positions, int64_t count);

  Ints permutation(int64_t count);

  // A dim order for an operand or an argument, in keeping with the rest of the case.
  Ints order(int64_t rank);

  // A dim order to convert to, which may differ from the operands' even where those agree.
  Ints requested_order(int64_t rank);

  // Leaves an enumeration two orders of each rank: contiguous, and channels-last or else reversed.
  // It is for operators whose arguments or operands would multiply all the orders past counting.
  void enumerate_two_orders() { two_orders_ = true; }

  // The case's dtype; and any dtype, favouring the target's.
  Dtype dtype() const { return dtype_; }
  Dtype other_dtype();

  // Any that the operator has.
  Dtype data_dtype();

  // A Scalar that most dtypes can hold; now and then one at the edge of some dtype.
  Argument scalar();

  // A Scalar to compute with. It is an integer unless `may_be_real`.
  Argument number(bool may_be_real);

  // Whether this case is meant to break `rule`. The shared edits break most rules unaided; a spec
  // asks only about one that they seldom reach.
  bool breaking(std::string_view rule) const { return rule == aim_; }
  void aim_at(std::string_view rule);

  // Settles the kind of sizes and layouts, which is otherwise left to chance.
  enum class Sizing { Small, Empty, Vector, RankLimit, HugeEmpty, Limit };
  enum class Layout { Contiguous, Own, Shared, ChannelsLast };
  void settle(Sizing sizing) { sizing_ = sizing; }
  void settle(Layout layout) { layout_ = layout; }
  void settle(Dtype dtype) { dtype_ = dtype, mixes_dtypes_ = false; }

  // Makes one size, or a product of several, lie at or beside `limit`, which is a power of two: of
  // the data, or of an index tensor. `most_growth` bounds what the other sizes and the arguments
  // multiply that by.
  void settle_at_limit(int64_t limit, int64_t most_growth, int64_t most_bytes);

  // These give the call its arguments. Dtypes, layouts and placement are drawn here.
  void set(std::string_view name, int64_t value) { call_.set(name, Argument::of_int(value)); }
  void set(std::string_view name, Ints list) { set(name, Argument::of_ints(std::move(list))); }
  void set(std::string_view name, Argument value) { call_.set(name, std::move(value)); }
  void tensor(std::string_view name, Ints sizes);
  void tensors(std::string_view name, const std::vector<Ints>& sizes);

  void mask(std::string_view name, Ints sizes);

  // Sets a dim argument, in either sign, and returns the dimension that it names.
  int64_t set_dim(std::string_view name, int64_t rank);

  // Now and then sets a bool argument that has no bearing on the result.
  void flag(std::string_view name) { set(name, Argument::of_bool(rarely(12))); }

  // An int64 or int32 tensor of values below `bound`.
  void index_tensor(std::string_view name, Ints sizes, int64_t bound);

  // Sometimes moves a tensor off its alignment, or makes an empty one null.
  void place(Tensor& tensor);

  Case& call() { return call_; }
  const DrawOptions& options() const { return options_; }
  bool is_exhaustive() const { return scope_.has_value(); }

 private:
  int64_t size_near_a_width(int64_t most);
  Ints sizes_at_limit(int64_t rank);
  Ints small_sizes(int64_t rank, int64_t room);
  int64_t count_at_limit();
  Ints huge_empty_sizes(int64_t rank, const Ints& may_be_empty);
  Argument scalar_at_a_limit();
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
  bool misplaces_ = false;
  bool two_orders_ = false;
  int64_t growth_left_ = 64;
  int64_t most_bytes_ = kMaxDrawnBytes;
  int64_t limit_ = 0;
  int64_t limit_growth_ = 1;
  bool limit_is_on_index_ = false;
  bool spares_large_dims_ = false;
  std::optional<int64_t>
      aimed_dim_;  // the dim argument that takes the result past the limit aimed at
  std::optional<Ints> shared_order_;
  std::string_view aim_;
};

}  // namespace stridewise::suite
