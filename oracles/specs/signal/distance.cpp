// The distances between rows: each is the p-norm of their difference.
#include "oracles/interval/functions.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/broadcast.h"

namespace stridewise::suite::specs::distance {
namespace {

constexpr Rule kOrderInRange{"p.range", "p is 0 or more"};
constexpr Rule kAreMatrices{"x1.rank", "x1 and x2 have at least two dimensions"};
constexpr Rule kRowsAgree{"x2.sizes", "x1 and x2 have the same last size"};
constexpr Rule kBatchesBroadcast{"x1.sizes", "the sizes before the last two broadcast"};
constexpr Rule kOneFloatDtype{"x1.dtype", "x1 and x2 are of one floating-point dtype"};
constexpr Rule kKnownMode{"compute_mode.range", "compute_mode is none, 0, 1 or 2"};
constexpr Rule kIsMatrix{"self.rank", "self has two dimensions"};

// By default, PyTorch multiplies matrices if either has more rows than this.
constexpr int64_t kMostDirectRows = 25;

// PyTorch's norms differ on whether a NaN counts as 1 or spoils the count.
Interval count_of_nonzero(Row gaps) {
  Total total(*gaps.arithmetic, gaps.size());
  bool has_nan = false;
  for (const Interval& gap : gaps) {
    has_nan |= gap.may_be_nan;
    total.add(gap.has_zero() ? either(gap.with(0), gap.with(gap.high > 0 ? 1 : 0)) : gap.with(1));
  }
  return has_nan ? either(total.value(), total.value().with(NAN)) : total.value();
}

// They differ too on whether a NaN is passed over.
Interval greatest(Row gaps) {
  Interval most = Interval::point(0, *gaps.arithmetic);
  bool has_nan = false;
  for (const Interval& gap : gaps) {
    has_nan |= gap.is_nan();
    most = gap.is_nan() ? most.from(gap) : max(most, gap);
  }
  return has_nan ? either(most, most.with(NAN)) : most;
}

Interval sum_of_powers(Row gaps, double p) {
  Total total(*gaps.arithmetic, gaps.size());
  for (const Interval& gap : gaps)
    total.add(p == 1 ? gap : p == 2 ? square(gap) : pow(gap, gap.with(p)));
  return abs(total.value());
}

// The same sum of squares as |a|^2 - 2 a.b + |b|^2, whose terms cancel.
Interval by_products(const Interval& squares, Row a, Row b) {
  double size = 0;
  for (int64_t place = 0; place < a.size(); ++place) {
    const double both = a[place].magnitude() + b[place].magnitude();
    size += both * both;
  }
  const FloatFormat& format = *a.arithmetic->format;
  if (squares.is_nan() || size == 0) return squares;
  if (!(2 * size < format.largest)) return squares.unknown();
  const Interval wide = loosened(squares, static_cast<double>(a.size()) + 3,
                                 size + 2 * format.least_normal / format.unit);
  return max(wide, wide.with(0));
}

class Metric {
 public:
  Metric(double p, bool multiplies) : p_(p), multiplies_(multiplies) {}

  Interval operator()(Row a, Row b) {
    gaps_.clear();
    for (int64_t place = 0; place < a.size(); ++place) gaps_.push_back(abs(a[place] - b[place]));
    const Row gaps{a.arithmetic, gaps_};
    if (p_ == 0) return count_of_nonzero(gaps);
    if (p_ == kInfinity) return greatest(gaps);
    const Interval total = sum_of_powers(gaps, p_);
    if (p_ == 1) return total;
    if (p_ != 2) return pow(total, quotient(total.with(1), total.with(p_)));
    return sqrt(multiplies_ || a.arithmetic->manner->cancels ? by_products(total, a, b) : total);
  }

 private:
  double p_;
  bool multiplies_;
  std::vector<Interval> gaps_;
};

Row row_of(Row matrix, int64_t row, int64_t length) {
  return {matrix.arithmetic, matrix.terms.subspan(row * length, length)};
}

void put_cdist(const Ints& batches, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const Dtype dtype = call.tensors[0].dtype;
  const int64_t length = call.tensors[0].sizes.back();
  const auto rows_of = [&](int64_t input) { return call.tensors[input].sizes.end()[-2]; };
  const auto read = [&](int64_t input) {
    Ints sizes = batches;
    sizes.insert(sizes.end(), {rows_of(input), length});
    return evaluation.read_broadcast(call.tensors[input], dtype, sizes);
  };
  const int64_t mode = call.integer("compute_mode");
  Metric metric(call.argument("p").real,
                mode == 1 || (mode == 0 && std::max(rows_of(0), rows_of(1)) > kMostDirectRows));
  Reader firsts = read(0);
  Reader seconds = read(1);
  for (Wide left = product(batches); left > 0; --left) {
    const Row others = seconds.next_row(rows_of(1) * length);
    for (int64_t i = 0; i < rows_of(0); ++i) {
      const Row row = firsts.next_row(length);
      for (int64_t j = 0; j < rows_of(1); ++j)
        evaluation.put(0, either_zero(metric(row, row_of(others, j, length))));
    }
  }
}

void put_pdist(Evaluation& evaluation) {
  const Tensor& self = evaluation.call().tensor("self");
  const int64_t length = self.sizes[1];
  Metric metric(evaluation.call().argument("p").real, false);
  Reader reader = evaluation.read(self, self.dtype);
  const Row rows = reader.next_row(wrapped(self.numel()));
  for (int64_t i = 0; i < self.sizes[0]; ++i) {
    for (int64_t j = i + 1; j < self.sizes[0]; ++j)
      evaluation.put(0, either_zero(metric(row_of(rows, i, length), row_of(rows, j, length))));
  }
}

bool has_order(const Case& call) { return call.argument("p").real >= 0; }

Expectation expect_cdist(const Case& call) {
  const Tensor& x1 = call.tensor("x1");
  const Tensor& x2 = call.tensor("x2");
  if (x1.rank() < 2 || x2.rank() < 2) return refuse(kAreMatrices);
  if (x1.sizes.back() != x2.sizes.back()) return refuse(kRowsAgree);
  if (!has_order(call)) return refuse(kOrderInRange);
  if (call.integer("compute_mode") < 0 || call.integer("compute_mode") > 2)
    return refuse(kKnownMode);
  const auto batches_of = [](const Tensor& x) {
    return Tensor{.sizes = {x.sizes.begin(), x.sizes.end() - 2}};
  };
  const std::optional<Ints> batches = broadcast_sizes(std::array{batches_of(x1), batches_of(x2)});
  if (!batches) return refuse(kBatchesBroadcast);
  Shape sizes = shape_of(*batches);
  sizes.insert(sizes.end(), {x1.sizes.end()[-2], x2.sizes.end()[-2]});
  const Wide steps = times(product(sizes), x1.sizes.back());
  const bool has_dtypes = category(x1.dtype) == Category::Float && x2.dtype == x1.dtype;
  if (!has_dtypes && steps > 0) return refuse(kOneFloatDtype);
  return accept(sizes)
      .computed_by([batches](Evaluation& evaluation) { put_cdist(*batches, evaluation); })
      .in_steps(steps)
      .undefined_if(!has_dtypes, kNoMeaning);
}

Expectation expect_pdist(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (self.rank() != 2) return refuse(kIsMatrix);
  if (!has_order(call)) return refuse(kOrderInRange);
  if (category(self.dtype) != Category::Float) return refuse(kSelfIsFloat);
  const Wide pairs = Wide{self.sizes[0]} * (self.sizes[0] - 1) / 2;
  return accept(Shape{pairs}).computed_by(put_pdist).in_steps(times(pairs, self.sizes[1]));
}

void draw_order(Draw& draw) {
  constexpr std::array kOwnPaths{2.0, 1.0, 0.0, kInfinity, 3.0};
  const double p =
      draw.breaking(kOrderInRange) ? draw.one_of(std::array{-1.0, -0.5, -kInfinity, double{NAN}})
      : draw.rarely(4)             ? 2.0
      : draw.rarely(4) ? draw.one_of(std::array{0.5, 1.5, 2.5, 4.0, 0.1, 1.0 / 3, 7.0, 20.0})
                       : draw.one_of(kOwnPaths);
  draw.set("p", Argument::of_real(p));
}

void draw_cdist(Draw& draw) {
  draw.enumerate_two_orders();
  const int64_t rank = draw.rank();
  // The batches, the rows of x1, those of x2, and their length.
  Ints sizes = draw.sizes(std::min(rank + 1, kMaxRank));
  sizes.resize(rank + 1, 2);
  draw.lengthen(sizes, {rank});
  if (product(sizes) < 100 && !contains(sizes, 0) && draw.rarely(12))
    sizes[rank - draw.between(1, 2)] = kMostDirectRows + draw.between(0, 1);
  const Ints batches(sizes.begin(), sizes.end() - 3);
  const int64_t broadcast = draw.rarely(3) ? draw.between(0, 1) : -1;
  for (const int64_t input : {0, 1}) {
    Ints own = input == broadcast ? draw_broadcastable(draw, batches) : batches;
    own.insert(own.end(), {sizes[rank - 2 + input], sizes[rank]});
    draw.tensor(input == 0 ? "x1" : "x2", own);
  }
  draw_order(draw);
  if (draw.rarely(2)) draw.set("compute_mode", draw.between(0, 2));
}

void draw_pdist(Draw& draw) {
  Ints sizes = draw.sizes(2);
  draw.lengthen(sizes, {1});
  // The pairs grow with the square of the rows.
  if (sizes[1] > 0 && times(product(sizes), sizes[0]) > 20'000) std::ranges::sort(sizes);
  if (sizes[1] > 0 && times(product(sizes), sizes[0]) > 20'000)
    sizes[0] = std::min<int64_t>(sizes[0], 3);
  if (sizes[0] == 1 && !draw.maybe(4)) sizes[0] = 2;
  if (sizes[1] == 1 && draw.rarely(100)) sizes[0] = draw.between(257, 300);
  draw.tensor("self", sizes);
  draw_order(draw);
}

}  // namespace

std::vector<Spec> specs() {
  return {
      {.schema = "aten::_cdist_forward(Tensor x1, Tensor x2, float p, int? compute_mode) -> Tensor",
       .rules = {kAreMatrices, kRowsAgree, kOrderInRange, kKnownMode, kBatchesBroadcast,
                 kOneFloatDtype},
       .expect = expect_cdist,
       .draw = draw_cdist,
       .ranks = {.min = 2},
       .scope = {.rank = 3, .size = 2},
       .deep_scope = {.rank = 3, .size = 3},
       .out_rank =
           [](const Case& call) {
             return std::max(call.tensors[0].rank(), call.tensors[1].rank());
           },
       .computes = true,
       .has_dtype = is_float,
       .row_dims = [](const Case& call,
                      int64_t input) { return Ints{call.tensors[input].rank() - 1}; }},
      {.schema = "aten::_pdist_forward(Tensor self, float p=2.0) -> Tensor",
       .rules = {kIsMatrix, kOrderInRange, kSelfIsFloat},
       .expect = expect_pdist,
       .draw = draw_pdist,
       .ranks = {2, 2},
       .scope = {.rank = 2, .size = 5},
       .deep_scope = {.rank = 2, .size = 9},
       .also_breaks = {kResultSizeLimit},
       .out_rank = [](const Case&) { return int64_t{1}; },
       .computes = true,
       .has_dtype = is_float,
       // Each row meets every other.
       .row_dims = [](const Case&, int64_t) { return Ints{0, 1}; },
       .lacks = {"equivalent-order"}},
  };
}

}  // namespace stridewise::suite::specs::distance
