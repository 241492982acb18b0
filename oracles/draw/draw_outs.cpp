#include "oracles/draw/draw_outs.h"

#include "oracles/spec/facts.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// The same layout under another name: a dimension of size 1 stands somewhere else.
Ints with_a_one_moved(Draw& draw, const Ints& sizes, Ints order) {
  const auto one = std::ranges::find_if(order, [&](int64_t dim) { return sizes[dim] == 1; });
  if (one == order.end()) return order;
  const int64_t dim = *one;
  order.erase(one);
  const int64_t place = draw.between(0, std::ssize(order));
  return with_inserted(std::move(order), place, dim);
}

// Gives a fitting out other sizes than its result's, and at least as much room.
void draw_dynamism(Draw& draw, Tensor& out) {
  enum { Static, Exact, Larger, Flat, Reused };
  const size_t kind = draw.weighted({50, 12, 16, 10, 12});
  out.dynamic = kind != Static;
  if (kind == Static || kind == Exact || out.rank() == 0 || out.numel() > INT32_MAX / 2) return;
  const int64_t numel = wrapped(out.numel());
  const int64_t dim = draw.dim(out.rank());
  if (kind == Larger && numel > 0) {
    out.sizes[dim] += draw.between(1, 2);
    return;
  }
  std::ranges::fill(out.sizes, 1);
  out.sizes[dim] = kind == Reused ? draw.between(0, std::min<int64_t>(numel, 2))
                                  : numel + (kind == Larger ? draw.between(1, 4) : 0);
  if (kind == Reused) out.spare = numel - out.sizes[dim] + draw.between(0, 2);
}

Tensor wrapped_out(Draw& draw, const Case& call, Dtype dtype, const Result& result) {
  Ints sizes;
  for (const Wide size : result.sizes) sizes.push_back(static_cast<uint32_t>(size));
  if (std::ssize(sizes) > kMaxRank) {
    sizes = draw.maybe() ? Ints(sizes.begin(), sizes.begin() + kMaxRank)
                         : Ints(sizes.end() - kMaxRank, sizes.end());
  }
  Tensor out = Tensor::of(dtype, sizes);
  out.dynamic = !draw.maybe(3);
  if (out.numel() <= draw.most_result_elements() && metadata_fault(out).empty()) return out;

  // The sizes do not wrap to anything small, but their product may.
  const auto count = static_cast<uint32_t>(
      std::accumulate(sizes.begin(), sizes.end(), uint64_t{1}, std::multiplies<>()));
  out = roomy_out(call, dtype, out.rank());
  if (count <= draw.most_result_elements() && draw.maybe()) out.sizes.back() = count;
  return out;
}

Tensor draw_out(Draw& draw, const Case& call, const Expectation& expectation, const Result& result,
                Dtype dtype) {
  const bool fits =
      limit_fault(result).empty() && product(result.sizes) <= draw.most_result_elements();
  Tensor out = fits ? exact_out(call, expectation, result) : wrapped_out(draw, call, dtype, result);
  out.dtype = dtype;
  if (!expectation.order) {
    out.order = draw.order(out.rank());
  } else if (std::ssize(*expectation.order) == out.rank()) {
    out.order = *expectation.order;
  }
  if (fits && draw.rarely(10)) out.order = with_a_one_moved(draw, out.sizes, out.order);
  if (!fits_int32(out.sizes, out.order)) {
    Ints order = std::move(out.order);
    out = roomy_out(call, dtype, out.rank());
    out.order = std::move(order);
  } else if (fits && !draw.is_exhaustive()) {
    draw_dynamism(draw, out);
  }
  draw.place(out);
  return out;
}

Dtype draw_out_dtype(Draw& draw, const Case& call, const Expectation& expectation) {
  if (call.inputs().empty() && !expectation.dtype) return draw.dtype();
  const Dtype natural = result_dtype(call, expectation);
  if (call.spec->may_convert_to_outs && draw.rarely(12)) return draw.data_dtype();
  if (call.spec->out_takes == same_dtype || !draw.rarely(call.spec->computes ? 8 : 2))
    return natural;
  const Dtype other = draw.other_dtype();
  const bool has_meaning = !call.spec->computes || has_arithmetic(other);
  return has_meaning && call.spec->out_takes(natural, other) ? other : natural;
}

// Puts an out right before or right after an earlier tensor.
void draw_adjacency(Draw& draw, Case& call) {
  const int64_t number = draw.between(call.input_count(), std::ssize(call.tensors) - 1);
  if (number == 0 || has_shared_inputs(call)) return;
  const int64_t base = draw.between(0, number - 1);
  Tensor& out = call.tensors[number];
  const int64_t offset =
      wrapped(draw.maybe() ? -out.capacity_bytes() : call.tensors[base].capacity_bytes());
  if (offset % element_bytes(out.dtype) == 0) out.alias = Alias{base, offset};
}

void draw_outs_of_invalid_call(Draw& draw, Case& call, const Expectation& expectation) {
  const bool has_outs = !call.outs().empty();
  if (has_outs && call.spec->out_follows_dtype && expectation.dtype &&
      std::exchange(call.outs()[0].dtype, *expectation.dtype) != expectation.dtype) {
    call.outs()[0].offset_bytes = 0;
    call.outs()[0].alias.reset();
  }
  if (has_outs && !draw.maybe(3)) return;
  const int64_t rank = has_outs && draw.maybe() ? call.outs()[0].rank() : likely_out_rank(call);
  const Dtype dtype =
      call.inputs().empty() && !expectation.dtype ? draw.dtype() : result_dtype(call, expectation);
  Tensor out = roomy_out(call, dtype, rank);
  out.order = draw.order(out.rank());
  call.set_outs(Pooled<Tensor>(has_outs ? call.outs().size() : call.schema->out_count, out));
  for (int64_t number = call.input_count(); number < std::ssize(call.tensors); ++number)
    call.tensors[number].dtype = fixed_dtype(call, number).value_or(out.dtype);
}

}  // namespace

void draw_outs(Draw& draw, Case& call) {
  if (call.schema->is_in_place) return mend_attributes(call);
  const Expectation expectation = expect_of_inputs(call);
  if (expectation.is_valid()) {
    const Dtype dtype = draw_out_dtype(draw, call, expectation);
    Pooled<Tensor> outs;
    outs.reserve(expectation.results.size());
    for (const Result& result : expectation.results) {
      const bool has_its_own = !outs.empty() && !call.schema->out_is_list;
      outs.push_back(draw_out(draw, call, expectation, result,
                              has_its_own ? result_dtype(call, expectation, outs.size()) : dtype));
    }
    call.set_outs(std::move(outs));
    if (!call.outs().empty() && draw.rarely(16)) draw_adjacency(draw, call);
  } else {
    draw_outs_of_invalid_call(draw, call, expectation);
  }
  mend_attributes(call);
}

}  // namespace stridewise::suite
