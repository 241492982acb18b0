// The operators that turn each row along one dimension into another: cumsum, softmax and glu.
#include "oracles/interval/functions.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/accumulation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::along_dim {
namespace {

using PutRow = void (*)(Row x, Evaluation& evaluation);

std::optional<int64_t> dim_of(const Case& call) {
  return wrap_dim(call.integer("dim"), call.tensor("self").rank());
}

void put_rows(PutRow put, Dtype dtype, Evaluation& evaluation) {
  const Tensor& self = evaluation.call().tensor("self");
  const int64_t dim = *dim_of(evaluation.call());
  const Ints order = with_dims_last(self.rank(), {dim});
  const int64_t length = size_at(self.sizes, dim);
  Reader reader = evaluation.read(self, dtype, order);
  evaluation.set_order(0, order);
  for (Wide left = self.numel(); left > 0; left -= length) put(reader.next_row(length), evaluation);
}

// Each element is a sum of its own, in any order.
void put_cumsum(Row x, Evaluation& evaluation) {
  Total total(*x.arithmetic, x.size());
  for (const Interval& term : x) {
    total.add(term);
    evaluation.put(0, total.value());
  }
}

// How often a greater element turns up, in a pass from either end.
double new_maxima(Row x) {
  double count = 0;
  double from_start = -kInfinity;
  double from_end = -kInfinity;
  for (int64_t place = 0; place < x.size(); ++place) {
    count += std::exchange(from_start, std::max(from_start, x[place].high)) < x[place].high ? 1 : 0;
    const double back = x[x.size() - 1 - place].high;
    count += std::exchange(from_end, std::max(from_end, back)) < back ? 1 : 0;
  }
  return count;
}

// exp(x - max) for each element, and their sum. An online softmax rescales that at each new
// maximum.
struct Exponentials {
  explicit Exponentials(Row x) : most(max(x)) {
    terms.reserve(x.size());
    for (const Interval& each : x) terms.push_back(exp(each - most));
    total = rounded(sum({x.arithmetic, terms}), 2 * new_maxima(x));
  }

  Interval most;
  std::vector<Interval> terms;
  Interval total;
};

void put_softmax(Row x, Evaluation& evaluation) {
  const Exponentials e(x);
  for (const Interval& term : e.terms) evaluation.put(0, term / e.total);
}

void put_log_softmax(Row x, Evaluation& evaluation) {
  const Exponentials e(x);
  const Interval log_total = log(e.total);
  for (const Interval& each : x)
    evaluation.put(0, either(each - e.most - log_total, each - (e.most + log_total)));
}

void put_glu(Row x, Evaluation& evaluation) {
  for (int64_t place = 0, half = x.size() / 2; place < half; ++place)
    evaluation.put(0, x[place] * sigmoid(x[half + place]));
}

Expectation expect_cumsum(const Case& call) {
  if (!dim_of(call)) return refuse(kDimInRange);
  const Dtype dtype = widened(call);
  return accept(shape_of(call.tensor("self").sizes))
      .of_dtype(dtype)
      .computed_by([&call, dtype](Evaluation& evaluation) {
        if (const auto working = working_dtype(call, dtype))
          put_rows(put_cumsum, *working, evaluation);
      })
      .undefined_if(!is_real_number(dtype), kNoMeaning);
}

constexpr Rule kOnlyHalfWidens{"half_to_float.dtype", "half_to_float goes only with float16"};

template <PutRow kPut>
Expectation expect_softmax(const Case& call) {
  const Tensor& self = call.tensor("self");
  const bool widens = call.integer("half_to_float") != 0;
  if (widens && self.dtype != Dtype::Float16) return refuse(kOnlyHalfWidens);
  if (!dim_of(call)) return refuse(kDimInRange);
  if (category(self.dtype) != Category::Float && self.numel() > 0) return refuse(kSelfIsFloat);
  const Dtype dtype = widens ? Dtype::Float32 : self.dtype;
  // PyTorch widens on a GPU alone.
  return accept(shape_of(self.sizes))
      .of_dtype(dtype)
      .computed_by([dtype](Evaluation& evaluation) { put_rows(kPut, dtype, evaluation); })
      .or_refuse_if(widens, kOnlyHalfWidens);
}

constexpr Rule kHalves{"self.odd", "self has an even size along dim"};

Expectation expect_glu(const Case& call) {
  const Tensor& self = call.tensor("self");
  const std::optional<int64_t> dim = dim_of(call);
  if (self.rank() == 0) return refuse(kSelfHasDims);
  if (!dim) return refuse(kDimInRange);
  if (self.sizes[*dim] % 2 != 0) return refuse(kHalves);
  if (category(self.dtype) != Category::Float) return refuse(kSelfIsFloat);
  return accept(with_replaced(shape_of(self.sizes), *dim, self.sizes[*dim] / 2))
      .computed_by([&self](Evaluation& evaluation) { put_rows(put_glu, self.dtype, evaluation); });
}

void draw_rows(Draw& draw, int64_t multiple) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  const int64_t dim = draw.set_dim("dim", std::ssize(sizes));
  draw.lengthen(sizes, {dim});
  if (!sizes.empty()) sizes[dim] += sizes[dim] % multiple;
  draw.tensor("self", sizes);
}

void draw_softmax(Draw& draw) {
  draw_rows(draw, 1);
  draw.set("half_to_float", Argument::of_bool(draw.dtype() == Dtype::Float16 && draw.rarely(12)));
}

Spec along(Spec spec) {
  spec.computes = true;
  spec.row_dims = [](const Case& call, int64_t) { return Ints{dim_of(call).value_or(0)}; };
  return spec;
}

template <PutRow kPut>
Spec softmax(const char* schema) {
  return along({.schema = schema,
                .rules = {kOnlyHalfWidens, kDimInRange, kSelfIsFloat},
                .expect = expect_softmax<kPut>,
                .draw = draw_softmax,
                .has_dtype = is_float});
}

}  // namespace

std::vector<Spec> specs() {
  return {
      along({.schema = "aten::cumsum(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor",
             .rules = {kDimInRange},
             .expect = expect_cumsum,
             .draw =
                 [](Draw& draw) {
                   draw_rows(draw, 1);
                   draw_given_dtype(draw, is_real_number);
                 },
             .may_convert_to_outs = true,
             .has_dtype = is_real}),
      softmax<put_softmax>("aten::_softmax(Tensor self, int dim, bool half_to_float) -> Tensor"),
      softmax<put_log_softmax>(
          "aten::_log_softmax(Tensor self, int dim, bool half_to_float) -> Tensor"),
      along({.schema = "aten::glu(Tensor self, int dim=-1) -> Tensor",
             .rules = {kSelfHasDims, kDimInRange, kHalves, kSelfIsFloat},
             .expect = expect_glu,
             .draw = [](Draw& draw) { draw_rows(draw, 2); },
             .ranks = {.min = 1},
             .out_takes = can_cast,
             .has_dtype = is_float}),
  };
}

}  // namespace stridewise::suite::specs::along_dim
