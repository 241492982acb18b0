// The operators that make one element of each row along some dimensions.
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/accumulation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::reduction {
namespace {

constexpr Rule kDimsDiffer{"dim.duplicate", "dim names each dimension at most once"};
constexpr Rule kRowsHaveElements{"self.empty",
                                 "self has elements along each dimension that is reduced"};
constexpr Rule kDtypeSuits{"self.dtype",
                           "the operator is defined on the dtype of self, or on the one given"};

// What the overloads of one operator share.
struct Fold {
  enum Kind { Sum, Mean, Variance, Extreme, Place, Any };

  Kind kind;
  void (*put)(Row x, Evaluation& evaluation);
};

const Parameter* parameter_named(const Schema& schema, std::string_view name) {
  const auto found = std::ranges::find(schema.parameters, name, &Parameter::name);
  return found == schema.parameters.end() ? nullptr : &*found;
}

// None means all, and so does an empty list for all but `any`. Nothing if one is out of range.
std::optional<Ints> reduced_dims(const Case& call) {
  const int64_t rank = call.tensor("self").rank();
  const Parameter* dim = parameter_named(*call.schema, "dim");
  if (dim == nullptr || call.is_none("dim")) return ascending(rank);
  if (dim->role == Role::Dim) return wrap_dims({call.integer("dim")}, rank);
  if (call.ints("dim").empty() && call.schema->base != "any") return ascending(rank);
  return wrap_dims(call.ints("dim"), rank);
}

bool keeps_dims(const Case& call) {
  return parameter_named(*call.schema, "keepdim") != nullptr && call.integer("keepdim") != 0;
}

// Nothing if the operator is not defined there.
std::optional<Dtype> dtype_of_terms(Fold::Kind kind, const Case& call) {
  const Dtype own = call.tensor("self").dtype;
  const Dtype dtype = kind == Fold::Sum    ? widened(call)
                      : kind == Fold::Mean ? given_dtype(call).value_or(own)
                                           : own;
  if (kind == Fold::Any) return Dtype::Bool;
  if ((kind == Fold::Mean || kind == Fold::Variance) && is_whole(dtype)) return std::nullopt;
  if ((kind == Fold::Extreme || kind == Fold::Place) && is_complex(dtype) &&
      call.tensor("self").numel() > 0)
    return std::nullopt;
  return kind == Fold::Place && is_bool(dtype) ? std::nullopt : std::optional(dtype);
}

Expectation expect(Fold fold, const Case& call) {
  const Tensor& self = call.tensor("self");
  const std::optional<Ints> dims = reduced_dims(call);
  if (!dims) return refuse(kDimInRange);
  if (has_duplicate(*dims)) return refuse(kDimsDiffer);
  const std::optional<Dtype> dtype = dtype_of_terms(fold.kind, call);
  if (!dtype) return refuse(kDtypeSuits);

  Shape sizes;
  Wide length = 1;
  for (int64_t dim = 0; dim < self.rank(); ++dim) {
    if (contains(*dims, dim)) length = times(length, self.sizes[dim]);
    if (!contains(*dims, dim) || keeps_dims(call))
      sizes.push_back(contains(*dims, dim) ? 1 : self.sizes[dim]);
  }
  if (length == 0 && (fold.kind == Fold::Extreme || fold.kind == Fold::Place))
    return refuse(kRowsHaveElements);

  const auto formula = [=, &self, &call, rows = product(sizes)](Evaluation& evaluation) {
    const std::optional<Dtype> working =
        fold.kind <= Fold::Mean ? working_dtype(call, *dtype) : dtype;
    if (!working) return;
    Reader reader = evaluation.read(self, *working, with_dims_last(self.rank(), *dims));
    for (Wide row = 0; row < rows; ++row) fold.put(reader.next_row(wrapped(length)), evaluation);
  };
  const bool is_bytes = fold.kind == Fold::Any && self.dtype == Dtype::UInt8;
  return accept_each(call.schema->out_count, [&](int64_t) { return Result{sizes}; })
      .of_dtype(fold.kind == Fold::Place ? Dtype::Int64
                : is_bytes               ? Dtype::UInt8
                                         : *dtype)
      .computed_by(formula)
      .undefined_if(!is_real(*dtype), kNoMeaning);
}

void draw(Fold fold, Draw& draw) {
  const Schema& schema = *draw.call().schema;
  const Parameter* dim = parameter_named(schema, "dim");
  draw.enumerate_two_orders();
  const int64_t rank = draw.rank();
  Ints dims = ascending(rank);
  if (dim != nullptr && dim->is_optional && draw.maybe(8)) {
    draw.set("dim", Argument::none());
  } else if (dim != nullptr && dim->role == Role::Dim) {
    dims = {draw.set_dim("dim", rank)};
  } else if (dim != nullptr) {
    const Ints listed = draw.rarely(2) ? Ints{draw.dim(rank)} : draw.some_dims(rank);
    draw.set("dim", draw.either_sign(listed, rank));
    if (!listed.empty()) dims = listed;
  }
  const bool needs_elements =
      (fold.kind == Fold::Extreme || fold.kind == Fold::Place) && !draw.breaking(kRowsHaveElements);
  Ints sizes = draw.sizes_not_empty_at(rank, needs_elements ? dims : Ints{});
  draw.lengthen(sizes, dims);
  draw.tensor("self", sizes);
  for (const Parameter& parameter : schema.parameters) {
    if (parameter.role == Role::Bool) draw.set(parameter.name, Argument::of_bool(draw.maybe()));
    if (parameter.role == Role::Dtype && fold.kind == Fold::Mean && is_whole(draw.dtype()))
      draw.set("dtype", static_cast<int64_t>(Dtype::Float32));
    if (parameter.role == Role::Dtype)
      draw_given_dtype(draw, fold.kind == Fold::Mean ? is_float : is_real);
    if (parameter.role == Role::Scalar && draw.maybe())
      draw.set(parameter.name, draw.rarely(4) ? draw.number(true) : Argument::of_int(0));
  }
}

Spec spec(Fold fold, Schema schema) {
  const Parameter* dim = parameter_named(schema, "dim");
  const bool has_dim = dim != nullptr;
  const bool has_list = has_dim && dim->role == Role::Dims;
  Spec spec{
      .schema = std::move(schema),
      .expect = [fold](const Case& call) { return expect(fold, call); },
      .draw = [fold](Draw& each) { draw(fold, each); },
      .scope = {.rank = 3, .size = has_list ? 2 : 3},
      .deep_scope = {.rank = 4, .size = has_list ? 2 : 3},
      .out_rank =
          [](const Case& call) {
            const int64_t rank = call.tensor("self").rank();
            return keeps_dims(call) ? rank
                                    : rank - std::ssize(reduced_dims(call).value_or(Ints{0}));
          },
      .may_convert_to_outs = fold.kind <= Fold::Variance,
      .computes = true,
      .has_dtype = fold.kind == Fold::Variance ? is_float
                   : fold.kind == Fold::Place  ? is_real_number
                                               : is_real,
      .row_dims = [](const Case& call, int64_t) { return reduced_dims(call).value_or(Ints{}); }};
  if (has_dim) spec.rules.push_back(kDimInRange);
  if (has_list) spec.rules.push_back(kDimsDiffer);
  if (fold.kind != Fold::Sum && fold.kind != Fold::Any) spec.rules.push_back(kDtypeSuits);
  if (fold.kind == Fold::Extreme || fold.kind == Fold::Place)
    spec.rules.push_back(kRowsHaveElements);
  if (fold.kind == Fold::Place) spec.fixed_dtypes = {Dtype::Int64};
  if (fold.kind == Fold::Extreme && spec.schema.out_count == 2)
    spec.fixed_dtypes = {std::nullopt, Dtype::Int64};
  if (fold.kind == Fold::Any) {
    spec.fixed_dtypes = {Dtype::Bool};
    spec.out_takes = [](Dtype, Dtype out) { return out == Dtype::Bool || out == Dtype::UInt8; };
  }
  // PyTorch casts to the out of these two, and not of the others.
  if (!has_dim && fold.kind == Fold::Extreme) spec.out_takes = can_cast;
  spec.lacks = {kResultStrideLimit};
  if (has_dim) return spec;
  spec.lacks.insert(spec.lacks.end(), {kOutSizes, kOutCapacity, "equivalent-order", "out-larger",
                                       "out-reused", "out-one-short"});
  if (fold.kind == Fold::Extreme)
    spec.lacks.insert(spec.lacks.end(), {"empty-null", "empty-first", "empty-huge"});
  return spec;
}

void put_variance(Row x, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const Argument& given = call.argument(call.schema->overload == "dim" ? "unbiased" : "correction");
  const double correction = given.kind == Argument::Kind::None ? 1
                            : given.kind == Argument::Kind::Real
                                ? given.real
                                : static_cast<double>(given.integer);
  const auto [centre, squares] = moments(x);
  const Interval freedom =
      max(squares.with(static_cast<double>(x.size())) - correction, squares.with(0));
  const bool is_defined = std::isfinite(correction) && (x.size() > 0 || correction >= 0);
  evaluation.put(0, is_defined ? either_zero(squares / abs(freedom)) : squares.unknown());
  if (call.schema->out_count == 2) evaluation.put(1, centre);
}

template <Interval (*kExtreme)(Row)>
void put_with_place(Row x, Evaluation& evaluation) {
  const Interval value = kExtreme(x);
  evaluation.put(0, value);
  evaluation.put(1, first_place_of(value, x));
}

constexpr Fold kSum{Fold::Sum, [](Row x, Evaluation& out) { out.put(0, sum(x)); }};
constexpr Fold kProduct{Fold::Sum, [](Row x, Evaluation& out) { out.put(0, product(x)); }};
constexpr Fold kMean{Fold::Mean, [](Row x, Evaluation& out) { out.put(0, mean(x)); }};
constexpr Fold kVariance{Fold::Variance, put_variance};
constexpr Fold kAny{Fold::Any, [](Row x, Evaluation& out) { out.put(0, sum(x)); }};
constexpr Fold kMax{Fold::Extreme, [](Row x, Evaluation& out) { out.put(0, max(x)); }};
constexpr Fold kMin{Fold::Extreme, [](Row x, Evaluation& out) { out.put(0, min(x)); }};
constexpr Fold kMaxAndPlace{Fold::Extreme, put_with_place<max>};
constexpr Fold kMinAndPlace{Fold::Extreme, put_with_place<min>};
constexpr Fold kArgMax{Fold::Place,
                       [](Row x, Evaluation& out) { out.put(0, first_place_of(max(x), x)); }};
constexpr Fold kArgMin{Fold::Place,
                       [](Row x, Evaluation& out) { out.put(0, first_place_of(min(x), x)); }};

struct Overload {
  Fold fold;
  const char* schema;
  std::string_view with_outs;  // where that is not named after the overload
};

// clang-format off
constexpr Overload kOverloads[] = {
    {kSum, "aten::sum.dim_IntList(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor", "IntList_out"},
    {kProduct, "aten::prod(Tensor self, *, ScalarType? dtype=None) -> Tensor"},
    {kProduct, "aten::prod.dim_int(Tensor self, int dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor", "int_out"},
    {kMean, "aten::mean(Tensor self, *, ScalarType? dtype=None) -> Tensor", "dtype_out"},
    {kMean, "aten::mean.dim(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor", "out"},
    {kVariance, "aten::var.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> Tensor", "out"},
    {kVariance, "aten::var.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor"},
    {kVariance, "aten::var_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor, Tensor)"},
    {kAny, "aten::any(Tensor self) -> Tensor", "all_out"},
    {kAny, "aten::any.dim(Tensor self, int dim, bool keepdim=False) -> Tensor", "out"},
    {kAny, "aten::any.dims(Tensor self, int[]? dim=None, bool keepdim=False) -> Tensor"},
    {kMax, "aten::max(Tensor self) -> Tensor", "unary_out"},
    {kMin, "aten::min(Tensor self) -> Tensor", "unary_out"},
    {kMax, "aten::amax(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor"},
    {kMin, "aten::amin(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor"},
    {kMaxAndPlace, "aten::max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)", "dim_max"},
    {kMinAndPlace, "aten::min.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)", "dim_min"},
    {kArgMax, "aten::argmax(Tensor self, int? dim=None, bool keepdim=False) -> Tensor"},
    {kArgMin, "aten::argmin(Tensor self, int? dim=None, bool keepdim=False) -> Tensor"},
};
// clang-format on

}  // namespace

std::vector<Spec> specs() {
  std::vector<Spec> all;
  for (const Overload& each : kOverloads)
    all.push_back(spec(each.fold, Schema(each.schema).with_outs_as(each.with_outs)));
  return all;
}

}  // namespace stridewise::suite::specs::reduction
