#include "oracles/draw/draw_inputs.h"

#include "oracles/draw/draw_numbers.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/overlap.h"

namespace stridewise::suite {
namespace {

bool can_be_view(const Tensor& tensor) {
  return !tensor.null && tensor.rank() <= kMaxRank && !any_negative(tensor.sizes) &&
         is_permutation(tensor.order, tensor.rank());
}

void draw_view(Draw& draw, Tensor& tensor, bool is_written) {
  enum { Padded, Stepped, Expanded, Windows, Started };
  const uint32_t repeats = is_written ? 0 : 1;
  const size_t kind =
      tensor.rank() == 0 ? size_t{Started} : draw.weighted({8, 4, 6 * repeats, repeats, 2});
  if (kind == Started || draw.maybe(3)) tensor.start = draw.one_of({1, 2, 3, 5, 16, 17});
  if (kind == Started) return;
  tensor.strides = strides_of(tensor);
  const int64_t dim = draw.dim(tensor.rank());
  if (kind == Padded || kind == Stepped) {
    const int64_t step = kind == Stepped ? draw.between(2, 3) : 1;
    pad_rows(tensor, dim, step, kind == Padded ? draw.one_of({1, 1, 2, 3, 8}) : 0);
    if (draw.maybe(3)) pad_rows(tensor, draw.dim(tensor.rank()), 1, draw.between(1, 3));
  } else if (kind == Expanded) {
    Ints stored = with_replaced(tensor.sizes, dim, 0);
    for (int64_t& size : stored) size = draw.maybe(4) ? 0 : size;
    tensor.strides = strides_of(stored, tensor.order);
    for (int64_t each = 0; each < tensor.rank(); ++each) {
      if (stored[each] == 0) tensor.strides[each] = 0;
    }
  } else {
    tensor.strides[dim] = draw.between(1, std::min<int64_t>(tensor.strides[dim], 4));
  }
  // A dimension of size 1 may have any stride at all.
  for (int64_t each = 0; each < tensor.rank(); ++each) {
    if (tensor.sizes[each] == 1 && draw.maybe(4))
      tensor.strides[each] = draw.one_of({0, 1, 7, 1000});
  }
  if (std::ranges::max(tensor.strides) > INT32_MAX) tensor.strides.clear();
}

// The two halves of a larger tensor, or its even and odd slices.
void draw_siblings(Draw& draw, Tensor& first, Tensor& second) {
  const int64_t dim = draw.dim(first.rank());
  first.strides = strides_of(with_replaced(first.sizes, dim, 2 * first.sizes[dim]), first.order);
  const bool interleaves = draw.maybe();
  const int64_t distance = first.strides[dim] * (interleaves ? 1 : first.sizes[dim]);
  if (interleaves) first.strides[dim] *= 2;
  second.strides = first.strides;
  first.start = second.start = 0;
  (draw.maybe() ? first : second).start = distance;
}

void draw_sharing(Draw& draw, Case& call, bool has_views) {
  const int64_t number = draw.between(1, call.input_count() - 1);
  const int64_t base = draw.between(0, number - 1);
  Tensor& first = call.tensors[base];
  Tensor& second = call.tensors[number];
  const auto is_apart = [&](int64_t input) {
    return call.steers(input) && !(call.is_mask(input) && call.spec->broadcasts);
  };
  if (is_apart(base) || is_apart(number) || first.dtype != second.dtype || first.numel() == 0 ||
      second.numel() == 0) {
    return;
  }
  second.alias = Alias{base, 0};
  const bool are_alike = first.sizes == second.sizes;
  if (are_alike && has_views && first.rank() > 0 && first.numel() < INT32_MAX / 4 && draw.maybe()) {
    draw_siblings(draw, first, second);
  } else if (are_alike && draw.maybe()) {
    second.order = first.order;
    second.strides = first.strides;
    second.start = first.start;
  } else {
    const int64_t elements = draw.position(0, wrapped(first.capacity()));
    second.alias->offset_bytes = elements * element_bytes(first.dtype);
  }
}

}  // namespace

void pad_rows(Tensor& tensor, int64_t dim, int64_t step, int64_t gap) {
  const Ints old = strides_of(tensor);
  tensor.strides = old;
  Wide stride = Wide{old[dim]} * step + gap;
  for (auto each = std::ranges::find(tensor.order.rbegin(), tensor.order.rend(), dim);
       each != tensor.order.rend(); ++each) {
    stride = std::clamp<Wide>(stride, old[*each], INT64_MAX);
    tensor.strides[*each] = wrapped(stride);
    stride = times(stride, std::max<int64_t>(tensor.sizes[*each], 1));
  }
}

void draw_storages(Draw& draw, Case& call) {
  const bool has_views =
      draw.options().has(STRIDEWISE_TAKES_STRIDES) && !call.spec->reads_storage && draw.rarely(3);
  const Ints updated = call.updated_inputs();
  const bool shares = call.input_count() > 1 && updated.empty() && draw.rarely(has_views ? 4 : 12);
  if ((!has_views && !shares) ||
      !std::ranges::all_of(call.inputs(), [](auto& t) { return t.null || can_be_view(t); }))
    return;
  for (int64_t number = 0; has_views && number < call.input_count(); ++number) {
    Tensor& input = call.tensors[number];
    if (input.null || contains(updated, number) || (call.input_count() > 1 && draw.maybe(3)))
      continue;
    draw_view(draw, input, number == 0 && call.schema->is_in_place);
  }
  mend_attributes(call);
  if (!shares) return;
  const Case apart = call;
  draw_sharing(draw, call, has_views);
  mend_attributes(call);
  if (call.schema->is_in_place && in_place_overlap(call) == InPlaceOverlap::Harmful) call = apart;
}

void draw_contents(Draw& draw, Case& call) {
  if (call.spec->computes) return draw_numbers(draw, call);
  const bool has_any_trues = draw.options().has(STRIDEWISE_TAKES_ANY_BOOL) &&
                             any_tensor(call, [](auto& t) { return t.dtype == Dtype::Bool; }) &&
                             draw.rarely(2);
  const bool converts = has_mixed_dtypes(call);
  if (!has_any_trues && !draw.rarely(converts ? 4 : 64)) return;
  for (int64_t number = 0; number < call.input_count(); ++number) {
    Tensor& input = call.tensors[number];
    if (call.steers(number) || input.alias || input.null || input.numel() == 0) continue;
    input.values.clear();
    input.fill = {has_any_trues && input.dtype == Dtype::Bool ? Fill::Bytes
                  : converts && !draw.maybe(4)                ? Fill::Rounding
                                                              : Fill::Random,
                  draw.between(0, kMostDrawnSeed)};
  }
  mend_attributes(call);
}

}  // namespace stridewise::suite
