#include "oracles/specs/window/draw_axes.h"

namespace stridewise::suite::specs {

Ints draw_image(Draw& draw, int64_t rank, int64_t axes, const Ints& may_be_empty) {
  const int64_t channels = rank - axes - 1;
  if (draw.is_exhaustive()) {
    draw.settle(rank > 3 && draw.maybe() ? Draw::Layout::ChannelsLast : Draw::Layout::Contiguous);
    Ints sizes(rank, 2);
    sizes[0] = 1;
    sizes[channels] = draw.between(1, 2);
    sizes.back() = draw.between(1, draw.call().spec->scope.size);
    return sizes;
  }
  Ints not_empty = ascending(rank);
  std::erase_if(not_empty, [&](int64_t dim) { return contains(may_be_empty, dim); });
  Ints sizes = draw.sizes_not_empty_at(rank, not_empty);
  // An image has a border and an inside only if it is several pixels wide.
  for (int64_t dim = rank - axes; dim < rank; ++dim) {
    if (product(sizes) > 0 && product(sizes) < 64 && draw.maybe()) sizes[dim] += draw.between(1, 6);
  }
  draw.lengthen(sizes, {channels, rank - axes, rank - 1});
  return sizes;
}

int64_t overlap_room(const Ints& image) {
  return std::max<int64_t>(wrapped(kUsualTerms / std::max<Wide>(product(image), 1)), 2);
}

Axis draw_axis(Draw& draw, int64_t size, bool dilates, int64_t& room) {
  Axis axis{.size = size};
  if (draw.is_exhaustive()) {
    axis.taps = draw.between(1, 3);
    axis.stride = draw.between(1, 2);
    axis.dilation = dilates ? draw.between(1, 2) : 1;
    return axis;
  }
  if (draw.maybe(8)) {
    // Patches, or one window over all.
    axis.taps = axis.stride = draw.maybe() ? size : draw.between(1, std::min<int64_t>(size, 16));
    return axis;
  }
  axis.stride = draw.step(size);
  const int64_t wanted = draw.one_of({1, 2, 2, 3, 3, 3, 4, 5, 7});
  axis.taps = std::min({wanted, size + 2, room * axis.stride});
  room /= (axis.taps + axis.stride - 1) / axis.stride;
  if (dilates && draw.maybe(3)) axis.dilation = draw.one_of({2, 2, 3, 4});
  return axis;
}

void set_list(Draw& draw, std::string_view name, Ints list) {
  if (std::ranges::count(list, list[0]) == std::ssize(list) && draw.rarely(3)) list.resize(1);
  draw.set(name, std::move(list));
}

void set_list(Draw& draw, std::string_view name, const Axes& axes, int64_t Axis::* member) {
  Ints list;
  for (const Axis& axis : axes) list.push_back(axis.*member);
  set_list(draw, name, std::move(list));
}

}  // namespace stridewise::suite::specs
