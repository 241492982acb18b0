// grid_sampler_2d: samples each image at the points (x, y) of a grid, where -1 and 1 are its edges.
#include "oracles/case/values.h"
#include "oracles/draw/draw.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/signal/filter.h"

namespace stridewise::suite::specs::grid_sampling {
namespace {

constexpr Rule kHasFourDims{"input.rank", "input and grid have four dimensions"};
constexpr Rule kHasPixels{"input.empty", "input's height and width are 1 or more"};
constexpr Rule kGridSuits{"grid.sizes", "grid has input's first size, and a last size of 2"};
constexpr Rule kOneFloatDtype{"input.dtype", "input and grid are of one floating-point dtype"};
constexpr Rule kKnownInterpolation{
    "interpolation_mode.range", "interpolation_mode is 0 (bilinear), 1 (nearest) or 2 (bicubic)"};
constexpr Rule kKnownPadding{"padding_mode.range",
                             "padding_mode is 0 (zeros), 1 (border) or 2 (reflection)"};

enum class Interpolation { Bilinear, Nearest, Bicubic };
enum class Padding { Zeros, Border, Reflection };

struct Axis {
  double size;
  Padding padding;
  bool aligns_corners;

  // Nothing if a kernel's position may not be finite.
  std::optional<Position> position_of(const Interval& coordinate) const {
    const FloatFormat& format = *coordinate.arithmetic->format;
    const double extent = (coordinate.magnitude() + 2) * size;
    if (!coordinate.is_finite() || !(2 * extent < format.largest)) return std::nullopt;
    const double x = coordinate.low;
    const double value = aligns_corners ? (x + 1) / 2 * (size - 1) : ((x + 1) * size - 1) / 2;
    // No step rounds if the coordinate has so few bits.
    const double grain = power_of_two(exponent_of(extent) + 3 - format.bits);
    const bool is_exact = coordinate.is_point() && grain <= 1 && std::fmod(x, grain) == 0;
    const double roundings = padding == Padding::Reflection ? 4 : 2;
    const double doubt = is_exact ? 0 : roundings * unit_of(*coordinate.arithmetic) * extent;
    // Far outside, all positions are alike.
    if (padding != Padding::Reflection && value - doubt > size + 3) return Position{size + 3};
    if (padding != Padding::Reflection && value + doubt < -4) return Position{-4};
    return Position{value, doubt};
  }

  // The mirrors stand at the centres of the outer pixels if corners align, and else at their edges.
  double padded(double value) const {
    if (padding == Padding::Zeros) return value;
    const double margin = aligns_corners ? 0 : 0.5;
    const double period = 2 * (size - 1 + 2 * margin);
    if (padding == Padding::Reflection && period > 0)
      value = std::fabs(std::remainder(value + margin, period)) - margin;
    return std::clamp(value, 0.0, size - 1);
  }

  int64_t pixel_at(int64_t place) const {
    const double value = padded(static_cast<double>(place));
    return value < 0 || value >= size ? kOutside : static_cast<int64_t>(value);
  }
};

// For the nearest pixel, the taps are the choices. A half goes to the even one.
Filter filter_of(Interpolation how, const Axis& axis, const Interval& coordinate) {
  const std::optional<Position> at = axis.position_of(coordinate);
  if (!at || !(at->doubt < 0.5)) return {};
  const Position inside{axis.padded(at->value), at->doubt};
  Filter filter;
  if (how == Interpolation::Bicubic) {
    filter = cubic_filter(*at, *coordinate.arithmetic);
  } else if (how == Interpolation::Bilinear) {
    filter = linear_filter(inside, *coordinate.arithmetic);
  } else {
    for (const double end : {inside.value - inside.doubt, inside.value + inside.doubt})
      filter.taps.push_back({std::llrint(end), 1, true});
  }
  for (Tap& tap : filter.taps) tap.place = axis.pixel_at(tap.place);
  return filter;
}

void put_nearest(const Plane& plane, const Filter& down, const Filter& across,
                 Evaluation& evaluation) {
  Pooled<Interval> choices;
  for (const Tap& y : down.taps) {
    for (const Tap& x : across.taps) choices.push_back(either_zero(plane.at(y.place, x.place)));
  }
  if (choices.empty()) choices.push_back(Interval::anything(*plane.pixels.arithmetic));
  evaluation.put_one_of(0, choices);
}

void put_samples(Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const Tensor& input = call.tensor("input");
  const Tensor& grid = call.tensor("grid");
  const auto how = static_cast<Interpolation>(call.integer("interpolation_mode"));
  const auto axis = [&](int64_t dim) {
    return Axis{static_cast<double>(input.sizes[dim]),
                static_cast<Padding>(call.integer("padding_mode")),
                call.integer("align_corners") != 0};
  };
  const Axis vertical = axis(2);
  const Axis horizontal = axis(3);
  Reader pixels = evaluation.read(input, input.dtype);
  Reader coordinates = evaluation.read(grid, input.dtype);
  std::vector<std::pair<Filter, Filter>> points(grid.sizes[1] * grid.sizes[2]);
  for (int64_t image = 0; image < input.sizes[0]; ++image) {
    for (auto& [down, across] : points) {
      across = filter_of(how, horizontal, coordinates.next());
      down = filter_of(how, vertical, coordinates.next());
    }
    for (int64_t channel = 0; channel < input.sizes[1]; ++channel) {
      const Plane plane{pixels.next_row(input.sizes[2] * input.sizes[3]), input.sizes[3]};
      for (const auto& [down, across] : points) {
        if (how == Interpolation::Nearest) {
          put_nearest(plane, down, across, evaluation);
        } else {
          evaluation.put(0, sample(plane, down, across).value);
        }
      }
    }
  }
}

Expectation expect(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Tensor& grid = call.tensor("grid");
  const auto is_mode = [&](std::string_view name) {
    return call.integer(name) >= 0 && call.integer(name) <= 2;
  };
  if (input.rank() != 4 || grid.rank() != 4) return refuse(kHasFourDims);
  if (grid.sizes[0] != input.sizes[0] || grid.sizes[3] != 2) return refuse(kGridSuits);
  if (input.sizes[2] == 0 || input.sizes[3] == 0) return refuse(kHasPixels);
  if (!is_mode("interpolation_mode")) return refuse(kKnownInterpolation);
  if (!is_mode("padding_mode")) return refuse(kKnownPadding);
  const Shape sizes{input.sizes[0], input.sizes[1], grid.sizes[1], grid.sizes[2]};
  const bool has_dtypes = category(input.dtype) == Category::Float && grid.dtype == input.dtype;
  if (!has_dtypes && product(sizes) > 0) return refuse(kOneFloatDtype);
  return accept(sizes)
      .computed_by(put_samples)
      .in_steps(times(product(sizes), 64))
      .undefined_if(!has_dtypes, kNoMeaning);
}

// On a pixel, midway between two, or anywhere; and most often inside the image.
double draw_coordinate(Draw& draw, int64_t size, bool aligns_corners) {
  const int64_t spans = std::max<int64_t>(aligns_corners ? size - 1 : size, 1);
  const int64_t steps = draw.one_of({8, spans, 1000, 1000});
  const int64_t reach = steps * draw.one_of({1, 1, 1, 1, 2, 5});
  return static_cast<double>(draw.between(-reach - 1, reach + 1)) / static_cast<double>(steps);
}

void draw(Draw& draw) {
  constexpr int64_t kMostDrawnCoordinates = 96;
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes_not_empty_at(4, {2, 3});
  draw.lengthen(sizes, {2, 3});
  Ints points{sizes[0], 1, 2, 2};
  if (draw.is_exhaustive()) {
    points[1] = draw.between(0, 1);
  } else if (draw.maybe(4)) {
    points = {sizes[0], sizes[2], sizes[3], 2};
  } else {
    const int64_t most = product(sizes) > 5000 ? 2 : sizes[0] * sizes[1] > 16 ? 3 : 19;
    points[1] = draw.part(std::min<int64_t>(most, 4));
    points[2] = draw.part(most);
  }
  const bool aligns_corners = draw.maybe();
  draw.tensor("input", sizes);
  draw.tensor("grid", points);
  draw.set("interpolation_mode", draw.between(0, 2));
  draw.set("padding_mode", draw.between(0, 2));
  draw.set("align_corners", Argument::of_bool(aligns_corners));
  Tensor& grid = draw.call().tensors[1];
  if (grid.numel() == 0 || grid.numel() > kMostDrawnCoordinates || !draw.rarely(2)) return;
  Bytes elements(static_cast<size_t>(grid.capacity_bytes()));
  for (int64_t place = 0; place < grid.numel(); ++place) {
    encode(Number::from_real(draw_coordinate(draw, sizes[3 - place % 2], aligns_corners)),
           grid.dtype, &elements[place * element_bytes(grid.dtype)]);
  }
  set_values(grid, elements);
}

}  // namespace

std::vector<Spec> specs() {
  return {{
      .schema = "aten::grid_sampler_2d(Tensor input, Tensor grid, int interpolation_mode, "
                "int padding_mode, bool align_corners) -> Tensor",
      .rules = {kHasFourDims, kGridSuits, kHasPixels, kKnownInterpolation, kKnownPadding,
                kOneFloatDtype},
      .expect = expect,
      .draw = draw,
      .ranks = {4, 4},
      .scope = {.rank = 4, .size = 2},
      .deep_scope = {.rank = 4, .size = 3},
      .out_rank = [](const Case&) { return int64_t{4}; },
      .computes = true,
      .has_dtype = is_float,
      .row_dims = [](const Case&, int64_t input) { return input == 0 ? Ints{2, 3} : Ints{3}; },
  }};
}

}  // namespace stridewise::suite::specs::grid_sampling
