#include "oracles/shrink/storage.h"

#include "oracles/case/values.h"
#include "oracles/draw/draw_inputs.h"
#include "oracles/shrink/dimensions.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// A fill of up to so many elements is spelled out.
constexpr Wide kFewElementsToSpell = 32;

bool offer_tighter_view(const Case& call, int64_t input, const Offer& offer) {
  const auto offer_changed = [&](auto change) {
    Case tighter = call;
    change(tighter.tensors[input]);
    return tighter != call && offer(std::move(tighter));
  };
  const Tensor& view = call.tensors[input];
  if (offer_changed([](Tensor& t) { t.strides.clear(); }) ||
      offer_changed([](Tensor& t) { t.start = 0; }) ||
      offer_changed([](Tensor& t) { t.start = std::min<int64_t>(t.start, 1); }) ||
      offer_changed([](Tensor& t) { t.alias.reset(); }) || offer_changed([](Tensor& t) {
        if (t.alias)
          t.alias->offset_bytes = std::min(t.alias->offset_bytes, element_bytes(t.dtype));
      })) {
    return true;
  }
  if (view.strides.empty()) return false;
  if (offer_changed([](Tensor& t) { restride(t, 0); })) return true;
  for (int64_t dim = 0; dim < view.rank(); ++dim) {
    const auto pad_only_here = [=](Tensor& t) {
      t.strides.clear();
      pad_rows(t, dim, 1, 1);
    };
    if (offer_changed(pad_only_here)) return true;
  }
  for (int64_t dim = 0; dim < view.rank(); ++dim) {
    for (const int64_t stride : {int64_t{1}, int64_t{2}, view.strides[dim] / 2}) {
      if (stride > 0 && stride < view.strides[dim] &&
          offer_changed([=](Tensor& t) { t.strides[dim] = stride; }))
        return true;
    }
  }
  return false;
}

}  // namespace

void restride(Tensor& view, int64_t gap) {
  Wide stride = 1;
  for (auto dim = view.order.rbegin(); dim != view.order.rend(); ++dim) {
    if (view.strides[*dim] == 0) continue;
    stride = std::min<Wide>(stride + gap, INT32_MAX);
    view.strides[*dim] = wrapped(stride);
    stride = times(stride, std::max<int64_t>(view.sizes[*dim], 1));
  }
}

bool offer_tighter_views(const Case& call, const Offer& offer) {
  for (int64_t input = 0; input < call.input_count(); ++input) {
    const Tensor& tensor = call.tensors[input];
    if ((tensor.is_view() || tensor.alias) && offer_tighter_view(call, input, offer)) return true;
  }
  return false;
}

// A smaller tensor keeps the start of a fill. If the fault needs a value near its end, the first
// half must go.
bool offer_later_contents(const Case& call, const Offer& offer) {
  for (int64_t input = 0; input < call.input_count(); ++input) {
    const Tensor& tensor = call.tensors[input];
    const auto outer = std::ranges::find_if(tensor.sizes, [](int64_t size) { return size > 1; });
    if (!tensor.fill || tensor.fill->is_in_rows() || outer == tensor.sizes.end()) continue;
    const Wide dropped = tensor.numel() / *outer * (*outer / 2);
    Case later = call;
    later.tensors[input].fill->seed = wrapped((tensor.fill->seed + dropped) & INT64_MAX);
    if (offer_resized(later, input, outer - tensor.sizes.begin(), *outer - *outer / 2, offer))
      return true;
  }
  return false;
}

bool offer_plainer_contents(const Case& call, const Offer& offer) {
  for (int64_t input = 0; input < call.input_count(); ++input) {
    const Tensor& tensor = call.tensors[input];
    if (!tensor.has_contents() || call.spec->computes) continue;
    Case plainer = call;
    Tensor& edited = plainer.tensors[input];
    edited.values.clear();
    edited.fill.reset();
    if (offer(plainer)) return true;
    if (!metadata_fault(tensor).empty() || tensor.null ||
        tensor.numel() > (tensor.fill ? kFewElementsToSpell : kMaxListEntries))
      continue;
    const std::vector<std::byte> elements = elements_of(call, input);
    const auto width = static_cast<size_t>(element_bytes(tensor.dtype));
    for (size_t start = 0; start < elements.size(); start += width) {
      set_values(edited, std::span(elements).subspan(start, width));
      if (offer(plainer)) return true;
    }
    set_values(edited, elements);
    if (tensor.fill && offer(plainer)) return true;
  }
  return false;
}

}  // namespace stridewise::suite
