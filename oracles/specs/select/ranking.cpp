// topk(self, k, dim, largest, sorted): the k greatest or least of each row along dim, and their
// places. NaN is greater than any number, and the zeros are equal. Of equal elements any may be
// taken, in any order; and unless the call is sorted, the k may come in any order at all.
#include "oracles/draw/draw.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::ranking {
namespace {

constexpr Rule kSelfIsOrdered{"self.dtype", "self is not complex"};
constexpr Rule kCountInRange{"k.range", "k is in [0, the size of self along dim]"};

enum Results { kValues, kIndices };

bool is_less(const Interval& a, const Interval& b) {
  if (a.is_exact()) return a.wide() < b.wide();
  return !a.is_nan() && (b.is_nan() || a.low < b.low);
}

// One row, whose first k places are handed out in turn.
class Ranking {
 public:
  Ranking(Row x, int64_t k, bool largest, bool sorted)
      : x_(x),
        k_(k),
        largest_(largest),
        sorted_(sorted),
        order_(ascending(x.size())),
        is_taken_(x.size()) {
    const auto end = order_.begin() + std::min(k + 1, x.size());
    std::partial_sort(order_.begin(), end, order_.end(),
                      [&](int64_t a, int64_t b) { return beats(a, b) || (a < b && !beats(b, a)); });
    ties_left_ = std::count_if(order_.begin(), order_.begin() + k,
                               [&](int64_t place) { return ties(place, last()); });
  }

  // Takes the place that a kernel chose for the next rank if that is right, and else one that is.
  int64_t take(int64_t rank, int64_t chosen) {
    while (!may_take(rank, order_[first_open_])) ++first_open_;
    const int64_t place = may_take(rank, chosen) ? chosen : order_[first_open_];
    is_taken_[place] = true;
    ties_left_ -= ties(place, last()) ? 1 : 0;
    return place;
  }

  // Puts bounds that take in every right answer.
  void put_all(Evaluation& evaluation) const {
    Interval any = value_at(0);
    for (int64_t rank = 1; rank < k_; ++rank) any = either(any, value_at(rank));
    for (int64_t rank = 0; rank < k_; ++rank) {
      const Interval place = Interval::integer(order_[rank], kIndexArithmetic);
      evaluation.put(kValues, sorted_ ? value_at(rank) : any);
      evaluation.put(kIndices, is_tied(rank) || (!sorted_ && k_ > 1) ? place.unknown() : place);
    }
  }

 private:
  bool beats(int64_t a, int64_t b) const {
    return largest_ ? is_less(x_[b], x_[a]) : is_less(x_[a], x_[b]);
  }
  bool ties(int64_t a, int64_t b) const { return !beats(a, b) && !beats(b, a); }
  int64_t last() const { return order_[k_ - 1]; }

  bool is_tied(int64_t rank) const {
    return (rank > 0 && ties(order_[rank], order_[rank - 1])) ||
           (rank + 1 < x_.size() && ties(order_[rank], order_[rank + 1]));
  }

  Interval value_at(int64_t rank) const {
    return is_tied(rank) ? either_zero(x_[order_[rank]]) : x_[order_[rank]];
  }

  bool may_take(int64_t rank, int64_t place) const {
    if (place < 0 || place >= x_.size() || is_taken_[place]) return false;
    if (sorted_) return ties(place, order_[rank]);
    return beats(place, last()) || (ties_left_ > 0 && ties(place, last()));
  }

  Row x_;
  int64_t k_;
  bool largest_;
  bool sorted_;
  Ints order_;  // the best first, as far as one past k
  std::vector<bool> is_taken_;
  int64_t ties_left_ = 0;   // how many more that are equal to the k-th may be taken
  int64_t first_open_ = 0;  // in the order: none before it may be taken any more
};

std::optional<int64_t> dim_of(const Case& call) {
  return wrap_dim(call.integer("dim"), call.tensor("self").rank());
}

void put_topk(int64_t dim, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const Tensor& self = call.tensor("self");
  const int64_t k = call.integer("k");
  const int64_t length = size_at(self.sizes, dim);
  const Ints order = with_dims_last(self.rank(), {dim});
  Reader reader = evaluation.read(self, self.dtype, order);
  evaluation.set_order(kValues, order);
  evaluation.set_order(kIndices, order);
  for (Wide left = self.numel(); left > 0; left -= length) {
    const Row x = reader.next_row(length);
    Ranking ranking(x, k, call.integer("largest") != 0, call.integer("sorted") != 0);
    for (int64_t rank = 0; rank < k; ++rank) {
      const std::optional<Interval> chosen = evaluation.left_next(kIndices);
      if (!chosen) {
        ranking.put_all(evaluation);
        break;
      }
      const int64_t place = ranking.take(rank, chosen->whole);
      evaluation.put(kValues, x[place]);
      evaluation.put(kIndices, Interval::integer(place, kIndexArithmetic));
    }
  }
}

Expectation expect_topk(const Case& call) {
  const Tensor& self = call.tensor("self");
  const std::optional<int64_t> dim = dim_of(call);
  const int64_t k = call.integer("k");
  if (!dim) return refuse(kDimInRange);
  if (k < 0 || k > size_at(self.sizes, *dim)) return refuse(kCountInRange);
  if (is_complex(self.dtype)) return refuse(kSelfIsOrdered);
  const Shape sizes = self.rank() == 0 ? Shape{} : with_replaced(shape_of(self.sizes), *dim, k);
  // Asked for none of a self of rank 0, PyTorch gives the one.
  return accept_each(2, [&](int64_t) { return Result{sizes}; })
      .computed_by([dim = *dim](Evaluation& evaluation) { put_topk(dim, evaluation); })
      .undefined_if(self.rank() == 0 && k == 0, kCountInRange);
}

void draw_topk(Draw& draw) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  const int64_t dim = draw.set_dim("dim", std::ssize(sizes));
  draw.lengthen(sizes, {dim});
  draw.tensor("self", sizes);
  // Kernels have another way for a k that is small beside the row.
  const int64_t size = size_at(sizes, dim);
  draw.set("k", draw.part(draw.rarely(3) ? std::min<int64_t>(size, 8) : size));
  draw.set("largest", Argument::of_bool(!draw.maybe()));
  draw.set("sorted", Argument::of_bool(!draw.maybe(3)));
}

}  // namespace

std::vector<Spec> specs() {
  return {{.schema = Schema("aten::topk(Tensor self, SymInt k, int dim=-1, bool largest=True, "
                            "bool sorted=True) -> (Tensor values, Tensor indices)")
                         .with_outs_as("values"),
           .rules = {kDimInRange, kCountInRange, kSelfIsOrdered},
           .expect = expect_topk,
           .draw = draw_topk,
           .scope = {.rank = 2, .size = 3},
           .deep_scope = {.rank = 3, .size = 3},
           .computes = true,
           .varies = true,
           .has_dtype = is_real_number,
           .fixed_dtypes = {std::nullopt, Dtype::Int64},
           .row_dims = [](const Case& call, int64_t) { return Ints{dim_of(call).value_or(0)}; }}};
}

}  // namespace stridewise::suite::specs::ranking
