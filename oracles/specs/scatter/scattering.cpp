// scatter and scatter_add: each element of index sends what src has at the same place to that place
// of self, except that the element gives the position along dim.
#include "oracles/draw/draw.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/fill_value.h"
#include "oracles/specs/index/index_tensor.h"
#include "oracles/specs/scatter/arrivals.h"

namespace stridewise::suite::specs::scattering {
namespace {

constexpr Rule kIndexRank{"index.rank", "index has the rank of self"};
constexpr Rule kIndexSizes{"index.sizes", "index is no larger than self, except along dim"};
constexpr Rule kSrcDtype{"src.dtype", "src has the dtype of self"};
constexpr Rule kSrcRank{"src.rank", "src has the rank of index"};
constexpr Rule kSrcSizes{"src.sizes", "src is no smaller than index"};
constexpr Rule kValueFits{"value.range", "value is within the range of self's dtype"};

// Listing more writes than this would make a draw slow.
constexpr int64_t kMostDrawnWrites = 1 << 18;

std::optional<int64_t> dim_of(const Case& call) {
  return wrap_dim(call.integer("dim"), call.tensor("self").rank());
}

// Rank 0 counts as sizes [1], for each tensor. There is no src if a Scalar is sent.
std::string_view index_fault(const Case& call, int64_t dim, const Tensor* src) {
  const Tensor& index = call.tensor("index");
  const Ints bounds = with_leading_ones(call.tensor("self").sizes, 1);
  const Ints sizes = with_leading_ones(index.sizes, 1);
  if (!has_index_dtype(index)) return kIndexDtype;
  if (sizes.size() != bounds.size()) return kIndexRank;
  for (int64_t other = 0; other < std::ssize(sizes); ++other) {
    if (other != dim && sizes[other] > bounds[other]) return kIndexSizes;
  }
  const Ints sent = src == nullptr ? sizes : with_leading_ones(src->sizes, 1);
  if (sent.size() != sizes.size()) return kSrcRank;
  if (!std::ranges::equal(sizes, sent, std::less_equal())) return kSrcSizes;
  return all_values_below(index, bounds[dim]) ? "" : kIndexValues.name;
}

Arrivals arrivals_along(const Case& call, int64_t dim, const Tensor* src) {
  const Tensor& self = call.tensor("self");
  const Tensor& index = call.tensor("index");
  const auto place_of = [&index, dim, bounds = with_leading_ones(self.sizes, 1),
                         sizes = with_leading_ones(index.sizes, 1)](int64_t number) {
    const Index at = Index::at_position(number, sizes);
    return at.with(dim, index_at(index, number, bounds[dim])).position_in(bounds);
  };
  const auto writes = std::make_shared<Writes>(wrapped(index.numel()), place_of);
  const Ints sizes =
      src == nullptr || src->rank() == 0 ? Ints{} : with_leading_ones(index.sizes, 1);
  return [&self, src, writes, sizes](const Index& at) {
    std::vector<Element> all;
    for (const Writes::Write& write : writes->to(at.position_in(self.sizes))) {
      if (src == nullptr) return std::vector{fill_value()};
      all.push_back(element(*src, Index::at_position(write.number, sizes)));
    }
    return all;
  };
}

// `accept_with(arrivals)` gives the expectation of a valid call.
template <class Accept>
Expectation expect_scatter(const Case& call, const Tensor* src, Accept accept_with) {
  const Tensor& index = call.tensor("index");
  const std::optional<int64_t> dim = dim_of(call);
  if (!dim) return refuse(kDimInRange);
  if (src != nullptr && src->dtype != call.tensor("self").dtype) return refuse(kSrcDtype);
  // PyTorch checks nothing about an index that is empty.
  const std::string_view fault = index_fault(call, *dim, src);
  if (!fault.empty() && index.numel() > 0) return refuse(fault);
  return accept_with(arrivals_along(call, *dim, src))
      .or_refuse_if(!fault.empty(), fault)
      .undefined_if(index.numel() > kMostWrites, kNoMeaning);
}

Expectation expect_src(const Case& call) {
  return expect_scatter(call, &call.tensor("src"), [&](Arrivals arrivals) {
    return accept_overwritten(call.tensor("self"), std::move(arrivals));
  });
}

Expectation expect_value(const Case& call) {
  return expect_scatter(call, nullptr, [&](Arrivals arrivals) {
    const Tensor& self = call.tensor("self");
    const Number value = number_of(call.argument("value"));
    const bool overflows = !fits(value, self.dtype);
    if (overflows && call.tensor("index").numel() > 0) return refuse(kValueFits);
    return accept_overwritten(self, std::move(arrivals))
        .filled_with(value)
        .or_refuse_if(overflows, kValueFits);
  });
}

Expectation expect_add(const Case& call) {
  const Tensor& src = call.tensor("src");
  return expect_scatter(call, &src, [&](Arrivals arrivals) {
    return accept_accumulated(call.tensor("self"), src, std::move(arrivals), PartialSums::Wide);
  });
}

// Returns the sizes of index, of rank 1 or more.
Ints draw_index(Draw& draw) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  const int64_t dim = draw.set_dim("dim", std::ssize(sizes));
  const Ints usual = sizes;
  draw.lengthen(sizes, {dim});
  Ints counts = draw.index_sizes(with_leading_ones(sizes, 1), dim);
  if (sizes != usual && draw.maybe()) {
    // A long row goes to a few places, as in a histogram.
    counts = sizes;
    sizes[dim] = draw.between(1, 3);
  }
  for (int64_t& count : counts) {
    if (product(counts) > kMostDrawnWrites) count = std::min<int64_t>(count, 1024);
  }
  draw.tensor("self", sizes);
  draw.index_tensor("index", counts == Ints{1} && draw.maybe() ? Ints{} : counts,
                    size_at(sizes, dim));
  return counts;
}

void draw_src(Draw& draw) {
  Ints sizes = draw_index(draw);
  if (draw.rarely(3)) {
    int64_t& size = sizes[draw.dim(std::ssize(sizes))];
    if (size < INT32_MAX - 2) size += draw.between(1, 2);
  }
  draw.tensor("src", sizes == Ints{1} && draw.rarely(2) ? Ints{} : sizes);
}

void draw_value(Draw& draw) {
  draw_index(draw);
  const Argument value = draw.scalar();
  draw.set("value", fits(number_of(value), draw.dtype()) ? value : Argument::of_int(1));
}

Spec along_index(Spec spec) {
  spec.rules.insert(spec.rules.begin(),
                    {kDimInRange, kIndexDtype, kIndexRank, kIndexSizes, kIndexValues});
  spec.scope = {.rank = 2, .size = 2};
  spec.deep_scope = {.rank = 3, .size = 2};
  spec.index_bound = size_along_dim;
  return spec;
}

Ints rows_along_dim(const Case& call, int64_t input) {
  return call.is_index(input) ? ascending(call.tensors[input].rank())
                              : Ints{dim_of(call).value_or(0)};
}

}  // namespace

std::vector<Spec> specs() {
  return {
      along_index(
          {.schema = "aten::scatter.src(Tensor self, int dim, Tensor index, Tensor src) -> Tensor",
           .rules = {kSrcDtype, kSrcRank, kSrcSizes},
           .expect = expect_src,
           .draw = draw_src}),
      along_index(
          {.schema =
               "aten::scatter.value(Tensor self, int dim, Tensor index, Scalar value) -> Tensor",
           .rules = {kValueFits},
           .expect = expect_value,
           .draw = draw_value}),
      along_index(
          {.schema = "aten::scatter_add(Tensor self, int dim, Tensor index, Tensor src) -> Tensor",
           .rules = {kSrcDtype, kSrcRank, kSrcSizes},
           .expect = expect_add,
           .draw = draw_src,
           .computes = true,
           .varies = true,
           .has_dtype = has_arithmetic,
           .row_dims = rows_along_dim}),
  };
}

}  // namespace stridewise::suite::specs::scattering
