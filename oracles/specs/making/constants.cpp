// The operators whose results hold one value throughout.
#include "oracles/specs/dims.h"
#include "oracles/specs/fill_value.h"
#include "oracles/specs/making/made_dtype.h"
#include "oracles/specs/memory_format.h"

namespace stridewise::suite::specs::constants {
namespace {

constexpr Rule kValueFits{"value.range", "value is within the range of self's dtype"};
constexpr Rule kFillValueFits{"fill_value.range", "fill_value is within the range of the dtype"};
constexpr Rule kScalarIsInRange{"s.range", "s is within the range of the dtype"};

// `range` is the rule that the value breaks if the dtype cannot hold it.
Expectation filled(const Ints& sizes, const Argument& scalar, Dtype dtype,
                   std::string_view range = "") {
  if (any_negative(sizes)) return refuse(kNoNegativeSize);
  const Number value = number_of(scalar);
  const bool overflows = !fits(value, dtype);
  if (overflows && !may_go_unchecked(value, dtype, product(sizes))) return refuse(range);
  return accept(shape_of(sizes), [](const Index&) { return fill_value(); })
      .filled_with(value)
      .or_refuse_if(overflows, range);
}

Argument draw_value(Draw& draw, Dtype dtype) {
  const Argument value = draw.scalar();
  return fits(number_of(value), dtype) ? value : Argument::of_int(1);
}

Dtype dtype_of_scalar(const Argument& scalar) {
  Promotion promotion;
  promotion.add(scalar);
  return promotion.dtype().value_or(Dtype::Float32);
}

Spec of_given_size(Spec spec) {
  spec.rules.push_back(kNoNegativeSize);
  spec.scope = {.rank = 4, .size = 3};
  spec.also_breaks = {kResultRankLimit, kResultSizeLimit};
  spec.out_rank = length_of_size;
  spec.out_follows_dtype = spec.can_grow = true;
  return spec;
}

Spec all_of(int64_t value, Schema schema) {
  const auto expect = [=](const Case& call) {
    return in_made_dtype(call, Dtype::Float32, [&](Dtype dtype) {
      return filled(call.ints("size"), Argument::of_int(value), dtype);
    });
  };
  const auto draw = [](Draw& each) {
    each.set("size", draw_made_sizes(each, 40));
    ask_for(each, each.dtype(), Dtype::Float32);
  };
  return of_given_size({.schema = std::move(schema), .expect = expect, .draw = draw});
}

Expectation expect_full(const Case& call) {
  const Argument& value = call.argument("fill_value");
  return in_made_dtype(call, dtype_of_scalar(value), [&](Dtype dtype) {
    return filled(call.ints("size"), value, dtype, kFillValueFits);
  });
}

void draw_full(Draw& draw) {
  const Argument value = draw_value(draw, draw.dtype());
  draw.set("size", draw_made_sizes(draw, 40));
  draw.set("fill_value", value);
  ask_for(draw, draw.dtype(), dtype_of_scalar(value));
}

Expectation expect_full_like(const Case& call) {
  const Tensor& self = call.tensor("self");
  return in_made_dtype(call, self.dtype, [&](Dtype dtype) {
    Expectation full = filled(self.sizes, call.argument("fill_value"), dtype, kFillValueFits);
    if (!full.is_valid()) return full;
    return in_memory_format(memory_format_of(call), std::move(full));
  });
}

void draw_full_like(Draw& draw) {
  draw.tensor("self", draw_made_sizes(draw, 40));
  const Tensor& self = draw.call().tensor("self");
  draw.set("fill_value", draw_value(draw, draw.dtype()));
  ask_for(draw, draw.dtype(), self.dtype);
  if (draw.rarely(6)) draw.set("memory_format", static_cast<int64_t>(MemoryFormat::Preserve));
  draw_memory_format(draw, self.rank());
}

Expectation expect_scalar_tensor(const Case& call) {
  return in_made_dtype(call, Dtype::Float32, [&](Dtype dtype) {
    return filled({}, call.argument("s"), dtype, kScalarIsInRange);
  });
}

void draw_scalar_tensor(Draw& draw) {
  draw.set("s", draw_value(draw, draw.dtype()));
  ask_for(draw, draw.dtype(), Dtype::Float32);
}

Expectation expect_fill(const Case& call) {
  const Tensor& self = call.tensor("self");
  return filled(self.sizes, call.argument("value"), self.dtype, kValueFits);
}

void draw_fill(Draw& draw) {
  draw.tensor("self", draw_made_sizes(draw, 40));
  draw.set("value", draw_value(draw, draw.dtype()));
}

// The value is converted as a copy converts it, with no check of its range.
Expectation expect_fill_from_tensor(const Case& call) {
  const Tensor& value = call.tensor("value");
  if (value.rank() != 0) return refuse("value.rank");
  return accept(shape_of(call.tensor("self").sizes),
                [&value](const Index&) { return element(value, Index(0)); });
}

void draw_fill_from_tensor(Draw& draw) {
  draw.tensor("self", draw_made_sizes(draw, 40));
  draw.tensor("value", {});
}

}  // namespace

std::vector<Spec> specs() {
  return {
      all_of(0, "aten::zeros(SymInt[] size, *, ScalarType? dtype=None) -> Tensor"),
      all_of(1, "aten::ones(SymInt[] size, *, ScalarType? dtype=None) -> Tensor"),
      of_given_size(
          {.schema =
               "aten::full(SymInt[] size, Scalar fill_value, *, ScalarType? dtype=None) -> Tensor",
           .rules = {kFillValueFits},
           .expect = expect_full,
           .draw = draw_full}),
      {.schema = "aten::full_like(Tensor self, Scalar fill_value, *, ScalarType? dtype=None, "
                 "MemoryFormat? memory_format=None) -> Tensor",
       .rules = {kFillValueFits, kFormatFitsRank},
       .expect = expect_full_like,
       .draw = draw_full_like,
       .also_breaks = {kOutOrder},
       .out_follows_dtype = true,
       .converts = true},
      {.schema = "aten::scalar_tensor(Scalar s, *, ScalarType? dtype=None) -> Tensor",
       .rules = {kScalarIsInRange},
       .expect = expect_scalar_tensor,
       .draw = draw_scalar_tensor,
       .ranks = {.max = 0},
       .out_rank = [](const Case&) { return int64_t{0}; },
       .out_follows_dtype = true,
       .lacks = {kOutSizes, kOutCapacity, "all-reordered", "equivalent-order", "empty-null",
                 "empty-first", "empty-last", "empty-huge", "size-1", "size-3", "size-whole-tiles",
                 "size-ragged-tiles", "distinct-sizes", "out-larger", "out-reused",
                 "out-one-short"}},
      {.schema = "aten::fill.Scalar(Tensor self, Scalar value) -> Tensor",
       .rules = {kValueFits},
       .expect = expect_fill,
       .draw = draw_fill},
      {.schema = "aten::fill.Tensor(Tensor self, Tensor value) -> Tensor",
       .rules = {{"value.rank", "value has rank 0"}},
       .expect = expect_fill_from_tensor,
       .draw = draw_fill_from_tensor,
       .converts = true,
       .has_straight_runs = true,
       .lacks = {"all-reordered"}},
  };
}

}  // namespace stridewise::suite::specs::constants
