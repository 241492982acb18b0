// Products of matrices: each element is the sum of the products of a row and a column.
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/broadcast.h"

namespace stridewise::suite::specs::matmul {
namespace {

constexpr Rule kRanksSuit{"inputs.rank", "the factors have the ranks that the operator multiplies"};
constexpr Rule kInnerSizesAgree{"inputs.sizes",
                                "the factors have the same inner size, and as many batches"};
constexpr Rule kOneDtype{"inputs.dtype", "the inputs are of one dtype"};
constexpr Rule kSelfBroadcasts{"self.sizes", "self broadcasts to the result"};
constexpr Rule kBiasSuits{"bias.sizes", "bias has one element, or one for each row of weight"};

struct Product {
  const Tensor* left;
  const Tensor* right;
  Ints columns_first;  // the order in which `right` is read
  Ints sizes;
  const Tensor* addend = nullptr;
  Argument beta = Argument::of_int(1);
  Argument alpha = Argument::of_int(1);
};

bool is_equal_to(const Interval& x, double value) {
  const Interval truth = equal(x, x.with(value));
  return truth.whole != 0 && !truth.may_be_nan;
}

// A kernel may scale the sum or one factor, and start from the addend or end with it.
Interval element(Row row, Row column, const Interval& alpha,
                 const std::optional<Interval>& addend) {
  const auto with_addend = [&](Total total) {
    if (addend) total.add(*addend);
    return total.value();
  };
  const Total products = dot(row, column);
  if (is_equal_to(alpha, 1)) return with_addend(products);
  const Interval scaled = products.value() * alpha + addend.value_or(alpha.with(0));
  if (scaled.is_exact()) return scaled;
  // BLAS does not look at the factors if alpha is 0.
  if (is_equal_to(alpha, 0)) return either_zero(either(scaled, addend.value_or(alpha)));
  Total each(*row.arithmetic, row.size());
  for (int64_t place = 0; place < row.size(); ++place)
    each.add(rounded(
        either(row[place] * alpha * column[place], row[place] * (alpha * column[place])), 0.5));
  return either(scaled, with_addend(each));
}

void put_product(const Product& it, Evaluation& evaluation) {
  const Dtype dtype = it.left->dtype;
  const int64_t inner = it.left->sizes.back();
  const int64_t width = it.sizes.back();
  const int64_t batches = it.right->rank() == 3 ? it.sizes[0] : 1;
  const Interval alpha = evaluation.read(it.alpha, dtype).next();
  const Interval beta = evaluation.read(it.beta, dtype).next();
  Reader rows = evaluation.read(*it.left, dtype);
  Reader matrices = evaluation.read(*it.right, dtype, it.columns_first);
  // If beta is 0, a NaN in the addend is passed over.
  const bool adds = it.addend != nullptr && !is_equal_to(beta, 0);
  Reader addends = adds ? evaluation.read_broadcast(*it.addend, dtype, it.sizes) : Reader();
  for (int64_t batch = 0; batch < batches; ++batch) {
    const Row columns = matrices.next_row(width * inner);
    for (Wide left = product(it.sizes) / batches / width; left > 0; --left) {
      const Row row = rows.next_row(inner);
      for (int64_t place = 0; place < width; ++place) {
        evaluation.put(
            0, element(row, {columns.arithmetic, columns.terms.subspan(place * inner, inner)},
                       alpha, adds ? std::optional(addends.next() * beta) : std::nullopt));
      }
    }
  }
}

Expectation accept_product(const Case& call, const Product& product) {
  const Dtype dtype = product.left->dtype;
  if (std::ranges::count(call.inputs(), dtype, &Tensor::dtype) < call.input_count())
    return product.left->numel() * product.right->numel() > 0
               ? refuse(kOneDtype)
               : accept(shape_of(product.sizes)).undefined_if(true, kNoMeaning);
  const auto suits = [=](const Argument& scalar) {
    return fits(scalar, dtype) && (scalar.kind != Argument::Kind::Real ||
                                   (!is_whole(dtype) && std::isfinite(scalar.real)));
  };
  return accept(shape_of(product.sizes))
      .computed_by([product](Evaluation& evaluation) { put_product(product, evaluation); })
      .in_steps(product.left->numel() * product.sizes.back())
      .undefined_if(!suits(product.alpha) || !suits(product.beta), kScalarFits);
}

// Of mm, bmm and addmm, whose last two tensors are the factors.
template <int64_t kRank>
Expectation expect_matrices(const Case& call) {
  const Tensor& left = call.inputs()[call.input_count() - 2];
  const Tensor& right = call.inputs().back();
  if (left.rank() != kRank || right.rank() != kRank) return refuse(kRanksSuit);
  if (left.sizes.back() != right.sizes[kRank - 2] ||
      (kRank == 3 && left.sizes[0] != right.sizes[0]))
    return refuse(kInnerSizesAgree);
  Product product{&left, &right, with_dims_last(kRank, {kRank - 2}),
                  with_replaced(left.sizes, kRank - 1, right.sizes.back())};
  if (call.input_count() == 3) {
    product.addend = &call.tensor("self");
    product.beta = call.argument("beta");
    product.alpha = call.argument("alpha");
    if (!broadcasts_to(product.addend->sizes, product.sizes)) return refuse(kSelfBroadcasts);
  }
  return accept_product(call, product);
}

// linear(input, weight, bias): input times the transpose of weight.
Expectation expect_linear(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Tensor& weight = call.tensor("weight");
  if (input.rank() == 0 || weight.rank() == 0 || weight.rank() > 2) return refuse(kRanksSuit);
  if (input.sizes.back() != weight.sizes.back()) return refuse(kInnerSizesAgree);
  Product product{&input, &weight, {0, 1}, without(input.sizes, input.rank() - 1)};
  if (weight.rank() == 1) return accept(shape_of(product.sizes)).undefined_if(true, kNoMeaning);
  product.sizes.push_back(weight.sizes[0]);
  if (!call.is_none("bias")) product.addend = &call.tensor("bias");
  const Tensor* bias = product.addend;
  // What PyTorch makes of a bias that is no vector of input's dtype depends on input's layout.
  if (bias != nullptr && (bias->rank() > 1 || bias->dtype != input.dtype))
    return accept(shape_of(product.sizes)).undefined_if(true, kNoMeaning);
  if (bias != nullptr && !broadcasts_to(bias->sizes, product.sizes)) return refuse(kBiasSuits);
  return accept_product(call, product);
}

// Sizes that end with the inner one and the result's last. Tiles need all three to be wide.
Ints draw_sizes(Draw& draw, int64_t left_rank) {
  Ints sizes = draw.sizes(std::min(left_rank + 1, kMaxRank));
  sizes.resize(left_rank + 1, 2);
  if (left_rank > 1 && product(sizes) < 2000 && !contains(sizes, 0) && draw.rarely(48)) {
    std::fill(sizes.begin(), sizes.end(), 1);
    for (int64_t& size : std::span(sizes).last(3))
      size = draw.one_of({8, 16, 16, 32}) + draw.between(-1, 3);
  }
  draw.lengthen(sizes, {left_rank - 1});
  return sizes;
}

void draw_matrices(Draw& draw) {
  const std::vector<Parameter>& parameters = draw.call().schema->parameters;
  const int64_t rank = draw.call().spec->ranks.max;
  const bool adds = parameters.size() > 2;
  draw.enumerate_two_orders();
  const Ints sizes = draw_sizes(draw, rank);
  draw.tensor(parameters[adds ? 1 : 0].name, without(sizes, rank));
  draw.tensor("mat2", without(sizes, rank - 2));
  if (!adds) return;
  draw.tensor("self",
              draw.rarely(3) ? Ints{sizes[2]} : draw_broadcastable(draw, without(sizes, 1)));
  for (const std::string_view name : {"beta", "alpha"}) {
    if (draw.rarely(3))
      draw.set(name, draw.maybe(5) ? Argument::of_int(0) : draw.number(!is_whole(draw.dtype())));
  }
}

void draw_linear(Draw& draw) {
  draw.enumerate_two_orders();
  const int64_t rank = draw.rank();
  const Ints sizes = draw_sizes(draw, rank);
  draw.tensor("input", without(sizes, rank));
  draw.tensor("weight", {sizes[rank], sizes[rank - 1]});
  if (draw.maybe()) draw.tensor("bias", {draw.rarely(12) ? 1 : sizes[rank]});
}

Spec multiplying(Spec spec) {
  spec.rules.insert(spec.rules.begin(), {kRanksSuit, kInnerSizesAgree, kOneDtype});
  spec.scope = {.rank = 3, .size = 2};
  spec.deep_scope = {.rank = 3, .size = 3};
  spec.out_rank = [](const Case& call) {
    return call.schema->base == "linear" ? call.tensors[0].rank() : call.spec->ranks.max;
  };
  spec.computes = true;
  spec.has_dtype = is_real_number;
  spec.row_dims = [](const Case& call, int64_t input) {
    const bool has_columns = input == call.input_count() - 1 && call.schema->base != "linear";
    return Ints{call.tensors[input].rank() - (has_columns ? 2 : 1)};
  };
  return spec;
}

}  // namespace

std::vector<Spec> specs() {
  return {
      multiplying({.schema = "aten::mm(Tensor self, Tensor mat2) -> Tensor",
                   .expect = expect_matrices<2>,
                   .draw = draw_matrices,
                   .ranks = {2, 2}}),
      multiplying({.schema = "aten::bmm(Tensor self, Tensor mat2) -> Tensor",
                   .expect = expect_matrices<3>,
                   .draw = draw_matrices,
                   .ranks = {3, 3}}),
      multiplying({.schema = "aten::addmm(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, "
                             "Scalar alpha=1) -> Tensor",
                   .rules = {kSelfBroadcasts},
                   .expect = expect_matrices<2>,
                   .draw = draw_matrices,
                   .ranks = {2, 2}}),
      multiplying(
          {.schema = "aten::linear(Tensor input, Tensor weight, Tensor? bias=None) -> Tensor",
           .rules = {kBiasSuits},
           .expect = expect_linear,
           .draw = draw_linear,
           .ranks = {.min = 1}}),
  };
}

}  // namespace stridewise::suite::specs::matmul
