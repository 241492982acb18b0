#include "oracles/specs/window/pooling_windows.h"

#include "oracles/specs/window/draw_axes.h"

namespace stridewise::suite::specs::pooling {
namespace {

constexpr AxisList kKernelSize{"kernel_size",
                               1,
                               {"kernel_size.length", "kernel_size has one entry or two"},
                               {"kernel_size.range", "kernel_size is 1 or more, and fits int32"}};
constexpr AxisList kStride{"stride",
                           1,
                           {"stride.length", "stride has at most two entries"},
                           {"stride.range", "stride is 1 or more, and fits int32"}};
constexpr AxisList kPadding{"padding",
                            0,
                            {"padding.length", "padding has one entry or two"},
                            {"padding.range", "padding is from 0 to half of kernel_size"}};
constexpr AxisList kDilation{"dilation",
                             1,
                             {"dilation.length", "dilation has one entry or two"},
                             {"dilation.range", "dilation is 1 or more, and fits int32"}};
constexpr Rule kWindowFits{"kernel_size.fit", "there is a window along each axis"};

bool has_dilation(const Case& call) {
  return std::ranges::count(call.schema->parameters, kDilation.name, &Parameter::name) > 0;
}

// No stride means windows that lie side by side.
const AxisList& strides_of(const Case& call) {
  return call.ints("stride").empty() ? kKernelSize : kStride;
}

// With ceil_mode the last window may pass the padding, but does not start in it.
Wide count_windows(const Axis& axis, bool rounds_up) {
  const Wide last = floor_divided(axis.slack() + (rounds_up ? axis.stride - 1 : 0), axis.stride);
  return rounds_up && axis.position(last, 0) >= axis.size ? last : last + 1;
}

}  // namespace

std::vector<Rule> window_rules(bool dilates) {
  std::vector<Rule> rules{kIsImage, kHasPixels, kWindowFits};
  for (const AxisList* list : {&kKernelSize, &kStride, &kPadding, &kDilation}) {
    if (dilates || list != &kDilation) rules.insert(rules.end(), {list->length, list->range});
  }
  return rules;
}

std::string_view windows_fault(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (self.rank() < 3 || self.rank() > 4) return kIsImage;
  if (contains(std::span(self.sizes).last(3), 0)) return kHasPixels;
  for (const AxisList* list : {&kKernelSize, &strides_of(call), &kPadding, &kDilation}) {
    if (list == &kDilation && !has_dilation(call)) continue;
    if (const auto fault = list->fault(call, 2, INT32_MAX); !fault.empty()) return fault;
  }
  for (const Axis& axis : windows_of(call)) {
    if (axis.padding > axis.taps / 2) return kPadding.range;
    if (axis.windows < 1) return kWindowFits;
  }
  return "";
}

Windows windows_of(const Case& call) {
  const auto pixels = std::span(call.tensor("self").sizes).last(2);
  Windows windows;
  for (int64_t number = 0; Axis & axis : windows) {
    axis = {.size = pixels[number],
            .taps = kKernelSize.at(call, number),
            .stride = strides_of(call).at(call, number),
            .padding = kPadding.at(call, number),
            .dilation = has_dilation(call) ? kDilation.at(call, number) : 1};
    axis.windows = count_windows(axis, call.integer("ceil_mode") != 0);
    ++number;
  }
  return windows;
}

Shape pooled_sizes(const Tensor& self, Wide height, Wide width) {
  Shape sizes(self.sizes.begin(), self.sizes.end() - 2);
  sizes.insert(sizes.end(), {height, width});
  return sizes;
}

void draw_windows(Draw& draw) {
  const int64_t rank = draw.rank();
  const Ints sizes = draw_image(draw, rank, 2, rank == 4 ? Ints{0} : Ints{});
  const bool dilates = has_dilation(draw.call());
  const bool rounds_up = draw.maybe(3);
  const bool has_stride = !draw.rarely(6);
  int64_t room = overlap_room(sizes);
  Axes axes;
  for (const int64_t size : std::span(sizes).last(2)) {
    const bool is_square = !axes.empty() && draw.rarely(3);
    Axis axis = is_square ? axes[0] : draw_axis(draw, size, dilates, room);
    axis.size = size;
    if (!is_square) axis.padding = draw.between(0, std::min<int64_t>(axis.taps / 2, 3));
    if (!has_stride) axis.stride = axis.taps;
    if (count_windows(axis, rounds_up) < 1) axis.dilation = 1;
    if (count_windows(axis, rounds_up) < 1) {
      axis.taps = std::min(axis.taps, size + 1);
      axis.padding = axis.taps / 2;
    }
    axes.push_back(axis);
  }
  draw.tensor("self", sizes);
  set_list(draw, "kernel_size", axes, &Axis::taps);
  set_list(draw, "stride", axes, &Axis::stride);
  if (!has_stride) draw.set("stride", Ints{});
  set_list(draw, "padding", axes, &Axis::padding);
  if (dilates) set_list(draw, "dilation", axes, &Axis::dilation);
  draw.set("ceil_mode", Argument::of_bool(rounds_up));
}

}  // namespace stridewise::suite::specs::pooling
