// The operators that read or write self[indices]: embedding, index and index_put.
#include "oracles/specs/broadcast.h"
#include "oracles/specs/index/index_tensor.h"
#include "oracles/specs/readable.h"
#include "oracles/specs/scatter/arrivals.h"
#include "oracles/specs/scatter/draw_subscript.h"
#include "oracles/specs/scatter/subscript.h"

namespace stridewise::suite::specs::indexing {
namespace {

constexpr Rule kWeightIsMatrix{"weight.rank", "weight has two dimensions"};
constexpr Rule kRowsDtype{"indices.dtype", "indices is int64 or int32"};
constexpr Rule kRowsInRange{"indices.range", "each of indices is in [0, the rows of weight)"};

int64_t rows_of_weight(const Case& call, int64_t /*input*/) {
  return size_at(call.tensor("weight").sizes, 0);
}

// The other arguments bear only on the gradient.
Expectation expect_embedding(const Case& call) {
  const Tensor& weight = call.tensor("weight");
  const Tensor& indices = call.tensor("indices");
  if (weight.rank() != 2) return refuse(kWeightIsMatrix);
  if (!has_index_dtype(indices)) return refuse(kRowsDtype);
  if (!all_values_below(indices, weight.sizes[0])) return refuse(kRowsInRange);
  const auto source = [&weight, &indices](const Index& at) {
    Index from(2);
    from[0] =
        index_at(indices, at.without(indices.rank()).position_in(indices.sizes), weight.sizes[0]);
    from[1] = at[indices.rank()];
    return element(weight, from);
  };
  return accept(with_inserted(shape_of(indices.sizes), indices.rank(), weight.sizes[1]), source);
}

void draw_embedding(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints table = draw.sizes(2);
  draw.tensor("weight", table);
  const int64_t rank =
      draw.breaking(kResultRankLimit) ? kMaxRank : std::min(draw.rank(), kMaxRank - 1);
  Ints sizes = draw.is_exhaustive() ? Ints(rank, 2) : draw.factors(rank);
  if (rank > 0) sizes[draw.dim(rank)] = draw.index_count(table[0]);
  if (rank > 2 && draw.breaking(kResultStrideLimit))
    sizes = with_leading_ones(Ints{0, 46341, 46340}, rank);
  draw.index_tensor("indices", sizes, table[0]);
  if (draw.rarely(4)) draw.set("padding_idx", draw.position(0, table[0] - 1));
  draw.flag("scale_grad_by_freq");
  draw.flag("sparse");
}

Expectation without_meaning(const Tensor& self) {
  return accept(shape_of(self.sizes)).undefined_if(true, kNoMeaning);
}

bool is_refused(const Subscript& subscript) {
  return !subscript.fault().empty() &&
         (subscript.fault() != kIndicesInRange || !subscript.may_go_unchecked());
}

Expectation expect_index(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto subscript = std::make_shared<const Subscript>(call);
  if (subscript->fault() == kNoMeaning) return without_meaning(self);
  if (is_refused(*subscript)) return refuse(subscript->fault());
  return accept(
             shape_of(subscript->sizes()),
             [&self, subscript](const Index& at) { return element(self, subscript->place_of(at)); })
      .or_refuse_if(!subscript->fault().empty(), subscript->fault());
}

int64_t rank_of_subscript(const Case& call) {
  int64_t whole = call.tensor("self").rank();
  int64_t picked = 0;
  for (const Tensor& index : call.tensor_list("indices")) {
    if (index.absent) continue;
    whole -= holds_truths(index) ? index.rank() : 1;
    picked = std::max<int64_t>(picked, holds_truths(index) ? 1 : index.rank());
  }
  return std::max<int64_t>(whole, 0) + picked;
}

constexpr Rule kValuesDtype{"values.dtype", "values has the dtype of self"};
constexpr Rule kValuesBroadcast{"values.sizes", "values broadcasts to the sizes of self[indices]"};

// Not a rule: PyTorch takes a uint8 mask, except where it turns the call into masked_fill.
constexpr std::string_view kByteMask = "indices.byte_mask";

// The one mask through which a call writes one value. PyTorch takes that value as a Scalar.
const Tensor* mask_to_fill(const Case& call) {
  const auto indices = call.tensor_list("indices");
  if (call.integer("accumulate") != 0 || call.tensor("values").numel() != 1 ||
      std::ranges::count(indices, false, &Tensor::absent) != 1) {
    return nullptr;
  }
  const Tensor& only = *std::ranges::find(indices, false, &Tensor::absent);
  return holds_truths(only) ? &only : nullptr;
}

// Unlike a copy, a write through indices is harmed even by a `values` that is self.
bool starts_at_self(const Case& call) {
  const auto first_byte = [&](int64_t input) {
    const Address storage = address_of(call, input);
    const Tensor& tensor = call.tensors[input];
    return std::pair(storage.root,
                     storage.offset_bytes + times(tensor.start, element_bytes(tensor.dtype)));
  };
  return call.tensor("self").numel() > 0 && call.tensor("values").numel() > 0 &&
         first_byte(0) == first_byte(call.input_count() - 1);
}

Arrivals arrivals_through(const std::shared_ptr<const Subscript>& subscript, const Tensor& values) {
  const auto writes = std::make_shared<Writes>(wrapped(subscript->pick_count()), [=](int64_t pick) {
    return subscript->slot_of_pick(pick);
  });
  return [subscript, writes, &values](const Index& place) {
    std::vector<Element> all;
    for (const Writes::Write& write : writes->to(subscript->slot_of(place)))
      all.push_back(element(values, subscript->sent_by(write.number, place, values)));
    return all;
  };
}

// A NaN that has been a Scalar may have other bits, so the value is right as a fill value too.
Expectation accept_filled(const Case& call, const Arrivals& arrivals) {
  const Number value =
      decode(call.tensor("values").dtype, elements_of(call, call.input_count() - 1).data());
  return accept_overwritten(call.tensor("self"), arrivals)
      .filled_with(value)
      .or_from(
          [arrivals](const Index& at) { return std::vector(arrivals(at).size(), fill_value()); });
}

Expectation expect_index_put(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& values = call.tensor("values");
  const auto subscript = std::make_shared<const Subscript>(call);
  if (subscript->fault() == kNoMeaning) return without_meaning(self);
  if (is_refused(*subscript)) return refuse(subscript->fault());
  const Tensor* mask = mask_to_fill(call);
  const std::string_view fault = values.dtype != self.dtype ? kValuesDtype.name
                                 : !broadcasts_to(values.sizes, subscript->sizes())
                                     ? kValuesBroadcast.name
                                     : "";
  if (!fault.empty() && mask == nullptr) return refuse(fault);
  if (call.schema->is_in_place && starts_at_self(call)) return refuse(kSelfOverlap);
  if (!fault.empty()) return accept(shape_of(self.sizes)).undefined_if(true, fault);
  if (subscript->pick_count() > kMostWrites || !is_readable(call, call.input_count() - 1))
    return without_meaning(self);

  const Arrivals arrivals = arrivals_through(subscript, values);
  Expectation expectation = call.integer("accumulate") != 0
                                ? accept_accumulated(self, values, arrivals, PartialSums::Stored)
                            : mask != nullptr ? accept_filled(call, arrivals)
                                              : accept_overwritten(self, arrivals);
  return std::move(expectation)
      .undefined_if(product(subscript->sizes()) > Wide{8} * kMostWrites, kNoMeaning)
      .or_refuse_if(!subscript->fault().empty(), subscript->fault())
      .or_refuse_if(mask != nullptr && mask->dtype == Dtype::UInt8, kByteMask);
}

void draw_index_put(Draw& draw) {
  draw_subscript(draw);
  const Subscript subscript(draw.call());
  Ints sizes = subscript.sizes();
  while (std::ssize(sizes) > kMaxRank) sizes.erase(sizes.begin());
  if (draw.rarely(2)) sizes = draw.maybe(4) ? Ints{} : draw_broadcastable(draw, sizes);
  draw.tensor("values", sizes);
  draw.set("accumulate", Argument::of_bool(has_arithmetic(draw.dtype()) && draw.maybe()));
}

// An element of self may take any of the others, but none of self's.
Ints rows_of_index_put(const Case& call, int64_t input) {
  const int64_t rank = call.tensors[input].rank();
  return input == 0 ? Ints{rank - 1} : ascending(rank);
}

Spec index_put(const char* schema) {
  return {.schema = schema,
          .rules = {kSomeIndex, kIndicesDtype, kIndicesFit, kMasksFit, kIndicesBroadcast,
                    kIndicesInRange, kValuesDtype, kValuesBroadcast},
          .expect = expect_index_put,
          .draw = draw_index_put,
          .ranks = {.min = 1},
          .scope = {.rank = 2, .size = 2},
          .deep_scope = {.rank = 3, .size = 2},
          .index_bound = subscript_bound,
          .computes = true,
          .varies = true,
          .row_dims = rows_of_index_put};
}

}  // namespace

std::vector<Spec> specs() {
  return {
      {.schema = "aten::embedding(Tensor weight, Tensor indices, SymInt padding_idx=-1, "
                 "bool scale_grad_by_freq=False, bool sparse=False) -> Tensor",
       .rules = {kWeightIsMatrix, kRowsDtype, kRowsInRange},
       .expect = expect_embedding,
       .draw = draw_embedding,
       .scope = {.rank = 2, .size = 2},
       .deep_scope = {.rank = 2, .size = 3},
       .also_breaks = {kResultRankLimit},
       .out_rank = [](const Case& call) { return call.tensor("indices").rank() + 1; },
       .index_bound = rows_of_weight},
      {.schema = "aten::index.Tensor(Tensor self, Tensor?[] indices) -> Tensor",
       .rules = {kSomeIndex, kIndicesDtype, kIndicesFit, kMasksFit, kIndicesBroadcast,
                 kIndicesInRange},
       .expect = expect_index,
       .draw = draw_subscript,
       .ranks = {.min = 1},
       .scope = {.rank = 2, .size = 3},
       .deep_scope = {.rank = 3, .size = 2},
       .also_breaks = {kResultRankLimit},
       .out_rank = rank_of_subscript,
       .index_bound = subscript_bound},
      index_put("aten::index_put(Tensor self, Tensor?[] indices, Tensor values, "
                "bool accumulate=False) -> Tensor"),
      index_put("aten::index_put_(Tensor(a!) self, Tensor?[] indices, Tensor values, "
                "bool accumulate=False) -> Tensor(a!)"),
  };
}

}  // namespace stridewise::suite::specs::indexing
