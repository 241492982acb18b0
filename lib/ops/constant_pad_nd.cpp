#include <algorithm>
#include <utility>

#include "convert/convert.h"
#include "convert/fill_value.h"
#include "copy/join.h"
#include "ops/kernel.h"
#include "tensor/layout.h"

namespace stridewise {
namespace {

// Rows this short are filled whole, and then overwritten, in less time than their borders alone.
constexpr int64_t kShortRowBytes = 128;

// Crops `kept` by the negative pads, and gives the sizes of the result. Both start as the input's.
bool crop_and_size(KernelRuntimeContext& ctx, IntArrayRef pad, View& kept, Shape& sizes) {
  const bool too_long = pad.size() > 2 * kept.rank();
  if (pad.size() % 2 != 0 || too_long) {
    Refusal refusal{"pad", Rule::Length, pad.size()};
    if (too_long) refusal.bound = at_most(2 * kept.rank());
    return refuse(ctx, refusal,
                  {" = ", pad, " must be pairs, at most one for each of self's ", kept.rank(),
                   " dimensions"});
  }
  for (size_t i = 0; i < pad.size(); ++i) {
    const size_t dim = kept.rank() - 1 - i / 2;
    if (!check_value(ctx, {"pad", i}, pad[i], {-kept.size(dim), kMaxSize})) return false;
    if (pad[i] < 0) kept.slice(dim, i % 2 == 0 ? -pad[i] : 0, kept.size(dim) + pad[i]);
    sizes[dim] += pad[i];
  }
  return true;
}

// Pads short rows in one pass, if they are padded along one dimension alone.
bool pad_by_joining(const KernelRuntimeContext& ctx, const Tensor& out, const View& kept,
                    IntArrayRef pad, const std::byte* element) {
  size_t dim = out.rank();
  for (size_t each = 0; each < out.rank(); ++each) {
    if (out.size(each) != kept.size(each) && std::exchange(dim, each) != out.rank()) return false;
  }
  const View whole(out);
  const Index width = kept.element_bytes();
  if (dim >= whole.rank() || out.size(dim) == 1 ||
      int64_t{out.size(dim)} * out.stride(dim) * width > Join::kMostRowBytes)
    return false;

  std::byte row[Join::kMostRowBytes];
  for (Index at = 0; at < Join::kMostRowBytes; at += width) std::copy_n(element, width, row + at);
  Joiner joiner;
  const auto add_border = [&](int64_t start, int64_t length) {
    const View to = View(whole).slice(dim, start, length);
    View from(row, out.element_size());
    for (size_t i = 0; i < to.rank(); ++i)
      from.append(to.size(i), out.stride(i) <= out.stride(dim) ? out.stride(i) : 0);
    return joiner.add(to, from);
  };
  const int64_t begin = std::max<int64_t>(pad[2 * (out.rank() - 1 - dim)], 0);
  const int64_t end = begin + kept.size(dim);
  return add_border(0, begin) && joiner.add(View(whole).slice(dim, begin, kept.size(dim)), kept) &&
         add_border(end, out.size(dim) - end) && joiner.run(ctx);
}

}  // namespace

Tensor& constant_pad_nd_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef pad,
                            const Scalar& value, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  View kept(self);
  Shape sizes(self);
  if (!crop_and_size(ctx, pad, kept, sizes)) return out;
  // PyTorch does not look at the value of a pad that only crops.
  const bool fills = std::any_of(pad.begin(), pad.end(), [](int64_t width) { return width > 0; });
  if (fills && !can_fill(self.scalar_type(), value))
    return refuse_unrepresentable(ctx, out, "value", value, self.scalar_type());
  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self}) || out.numel() == 0) return out;

  std::byte element[sizeof(ComplexDouble)];
  convert_one(element, self.scalar_type(), value.data(), value.type());
  if (pad_by_joining(ctx, out, kept, pad, element)) return out;
  // Peeling the borders from the outermost dimension inwards keeps their runs long.
  View inside(out);
  bool filled = false;
  for (const size_t dim : out.dim_order()) {
    if (inside.size(dim) == kept.size(dim)) continue;
    const int64_t begin = std::max<int64_t>(pad[2 * (self.rank() - 1 - dim)], 0);
    const int64_t end = begin + kept.size(dim);
    if (sizes[dim] * out.stride(dim) > kShortRowBytes / inside.element_bytes()) {
      fill(ctx, View(inside).slice(dim, 0, begin), element);
      fill(ctx, View(inside).slice(dim, end, sizes[dim] - end), element);
    } else if (!std::exchange(filled, true)) {
      fill(ctx, inside, element);
    }
    inside.slice(dim, begin, kept.size(dim));
  }
  copy(ctx, inside, kept);
  return out;
}

}  // namespace stridewise
