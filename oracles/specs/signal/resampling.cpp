// The operators that resize images: by the nearest pixel, bilinearly, and with antialiasing.
#include "oracles/draw/draw.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/signal/filter.h"

namespace stridewise::suite::specs::resampling {
namespace {

constexpr Rule kHasFourDims{"input.rank", "the images have four dimensions"};
constexpr Rule kHasPixels{"input.empty", "no dimension of the images but the first is empty"};
constexpr Rule kIsImageDtype{"input.dtype", "the images are of uint8 or a floating-point dtype"};
constexpr Rule kTwoSizes{"output_size.count", "output_size has two entries"};
constexpr Rule kSizesPositive{"output_size.range", "the result's height and width are 1 or more"};
constexpr Rule kOneOfTwo{"scale_factors.given",
                         "just one of output_size and scale_factors is given"};
constexpr Rule kTwoFactors{"scale_factors.count", "scale_factors has two entries"};
constexpr Rule kFactorsGiveSizes{"scale_factors.range",
                                 "each factor gives a size of 1 or more that fits int64"};

bool is_image_dtype(Dtype dtype) { return is_float(dtype) || dtype == Dtype::UInt8; }

struct Axis {
  int64_t from = 0;
  int64_t to = 0;
  double factor = 0;  // if it is positive, it stands for to / from

  bool has_factor() const { return factor > 0; }
  Axis by_sizes() const { return {from, to}; }

  // From one sample to the next, in pixels.
  double step(bool aligns_corners) const {
    if (aligns_corners)
      return to > 1 ? static_cast<double>(from - 1) / static_cast<double>(to - 1) : 0;
    return has_factor() ? 1 / factor : static_cast<double>(from) / static_cast<double>(to);
  }
};

struct Resizing {
  std::string_view fault;
  Axis down;
  Axis across;
};

Resizing resizing_of(const Case& call) {
  const Ints& sizes = call.tensors[0].sizes;
  if (sizes.size() != 4) return {kHasFourDims};
  const bool takes_list = call.schema->overload == "vec";
  const bool has_sizes = !call.is_none("output_size");
  if (takes_list && has_sizes != call.is_none("scale_factors")) return {kOneOfTwo};
  if (has_sizes && call.ints("output_size").size() != 2) return {kTwoSizes};
  if (!has_sizes && call.argument("scale_factors").reals.size() != 2) return {kTwoFactors};
  if (contains(std::span(sizes).subspan(1), 0)) return {kHasPixels};
  std::array<Axis, 2> axes{Axis{sizes[2]}, Axis{sizes[3]}};
  for (size_t i = 0; i < axes.size(); ++i) {
    Axis& axis = axes[i];
    if (has_sizes) {
      axis.to = call.ints("output_size")[i];
      if (axis.to < 1) return {kSizesPositive};
      if (!takes_list) axis.factor = call.argument(i == 0 ? "scales_h" : "scales_w").real;
    } else {
      axis.factor = call.argument("scale_factors").reals[i];
      const double size = static_cast<double>(axis.from) * axis.factor;
      if (std::isnan(size) || size < 1 || size >= 0x1p63) return {kFactorsGiveSizes};
      axis.to = static_cast<int64_t>(size);
    }
  }
  return {"", axes[0], axes[1]};
}

Shape resized(const Tensor& input, const Resizing& it) {
  return {input.sizes[0], input.sizes[1], it.down.to, it.across.to};
}

// floor(place * step), with the step and the product in float32 or better.
std::pair<int64_t, int64_t> nearest_range(const Axis& axis, int64_t place) {
  static const Arithmetic kArithmetic{Dtype::Float32, kUsualManner};
  const auto number = [](int64_t value) { return Interval::integer(value, kArithmetic); };
  const Interval step = axis.has_factor() ? quotient(number(1), number(1).with(axis.factor))
                                          : quotient(number(axis.from), number(axis.to));
  const Interval position = number(place) * step;
  const auto last = static_cast<double>(axis.from - 1);
  return {static_cast<int64_t>(std::min(position.low, last)),
          static_cast<int64_t>(std::min(position.high, last))};
}

// Where a size stays or doubles, some of PyTorch's paths heed the factor and others do not.
Ints nearest_pixels(const Axis& axis, int64_t place) {
  Ints pixels;
  for (auto [pixel, last] = nearest_range(axis, place); pixel <= last; ++pixel)
    pixels.push_back(pixel);
  if (axis.to == axis.from || axis.to == 2 * axis.from)
    pixels.push_back(place * axis.from / axis.to);
  return pixels;
}

int64_t nearest_pixel(const Axis& axis, int64_t place) {
  if (!axis.has_factor()) return place * axis.from / axis.to;
  return std::min(static_cast<int64_t>(static_cast<double>(place) / axis.factor), axis.from - 1);
}

Expectation expect_nearest(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Resizing it = resizing_of(call);
  if (!it.fault.empty()) return refuse(it.fault);
  return accept(resized(input, it),
                [it, &input](const Index& at) {
                  return element(input, at.with(2, nearest_pixel(it.down, at[2]))
                                            .with(3, nearest_pixel(it.across, at[3])));
                })
      .or_from([it, &input](const Index& at) {
        std::vector<Element> others;
        for (const int64_t y : nearest_pixels(it.down, at[2])) {
          for (const int64_t x : nearest_pixels(it.across, at[3]))
            others.push_back(element(input, at.with(2, y).with(3, x)));
        }
        return others;
      })
      .or_refuse_if(!is_image_dtype(input.dtype), kIsImageDtype);
}

using FilterAt = Filter (*)(const Axis& axis, int64_t place, bool aligns_corners,
                            const Arithmetic& arithmetic);

// Where the centre of a sample lies. The step, its product and the shifts each round.
Position centre_of(int64_t place, double step, double shift, const Arithmetic& arithmetic) {
  const double value = (static_cast<double>(place) + shift) * step - shift;
  return {value, step == 1 ? 0 : 4 * unit_of(arithmetic) * (value + 1)};
}

Filter bilinear(const Axis& axis, int64_t place, bool aligns_corners,
                const Arithmetic& arithmetic) {
  Position at = centre_of(place, axis.step(aligns_corners), aligns_corners ? 0 : 0.5, arithmetic);
  at.value = std::clamp(at.value, 0.0, static_cast<double>(axis.from - 1));
  Filter filter = linear_filter(at, arithmetic);
  for (Tap& tap : filter.taps) tap.place = std::clamp<int64_t>(tap.place, 0, axis.from - 1);
  return filter;
}

// As in PyTorch, align_corners changes the step but not the shift.
Filter antialiased(const Axis& axis, int64_t place, bool aligns_corners,
                   const Arithmetic& arithmetic) {
  const double step = axis.from == axis.to && aligns_corners ? 1 : axis.step(aligns_corners);
  return triangle_filter(centre_of(place, step, 0.5, arithmetic), std::max(step, 1.0), axis.from,
                         arithmetic);
}

// For each way to read the axis, a filter for each sample. Where a size stays, PyTorch's kernels
// pass over the factor, and its decompositions do not.
std::vector<std::vector<Filter>> filters_of(FilterAt filter_at, const Axis& axis,
                                            bool aligns_corners, const Arithmetic& arithmetic) {
  std::vector<Axis> readings{axis};
  if (axis.to == axis.from && axis.step(aligns_corners) != 1)
    readings.insert(readings.begin(), axis.by_sizes());
  std::vector<std::vector<Filter>> filters(readings.size());
  for (size_t i = 0; i < readings.size(); ++i) {
    for (int64_t place = 0; place < axis.to; ++place)
      filters[i].push_back(filter_at(readings[i], place, aligns_corners, arithmetic));
  }
  return filters;
}

// A kernel may round to a byte after each axis, and keep its weights in fixed point. Its result
// still lies among the pixels, so a flat area keeps its value.
void add_bytes_near(const Sample& exact, size_t taps, const Arithmetic& bytes,
                    std::vector<Interval>& choices) {
  if (!exact.value.is_finite()) return choices.push_back(Interval::anything(bytes));
  const double slack = 0x1p-4 + static_cast<double>(taps) * 0x1p-15;
  const double low = std::max(std::max(exact.value.low - 1, exact.least) - slack, 0.0);
  const double high = std::min(std::min(exact.value.high + 1, exact.most) + slack, 255.0);
  const auto nearest = std::llround(std::midpoint(exact.value.low, exact.value.high));
  choices.push_back(
      Interval::integer(std::clamp<int64_t>(nearest, 0, 255), bytes).from(exact.value));
  for (auto byte = static_cast<int64_t>(std::ceil(low)); static_cast<double>(byte) <= high; ++byte)
    choices.push_back(Interval::integer(byte, bytes).from(exact.value));
}

void put_resized(FilterAt filter_at, const Resizing& it, Evaluation& evaluation) {
  const Tensor& input = evaluation.call().tensors[0];
  const bool aligns_corners = evaluation.call().integer("align_corners") != 0;
  const bool has_bytes = input.dtype == Dtype::UInt8;
  const Dtype working = has_bytes ? Dtype::Float32 : input.dtype;
  const auto downs = filters_of(filter_at, it.down, aligns_corners, evaluation.arithmetic(working));
  const auto acrosses =
      filters_of(filter_at, it.across, aligns_corners, evaluation.arithmetic(working));
  Reader reader = evaluation.read(input, working);
  std::vector<Interval> choices;
  const auto put_sample = [&](const Plane& plane, int64_t y, int64_t x) {
    choices.clear();
    for (const auto& down : downs) {
      for (const auto& across : acrosses) {
        const Sample its = sample(plane, down[y], across[x]);
        if (has_bytes) {
          add_bytes_near(its, down[y].taps.size() + across[x].taps.size(),
                         evaluation.arithmetic(Dtype::UInt8), choices);
        } else {
          choices.push_back(its.value);
        }
      }
    }
    evaluation.put_one_of(0, choices);
  };
  for (int64_t left = input.sizes[0] * input.sizes[1]; left > 0; --left) {
    const Plane plane{reader.next_row(it.down.from * it.across.from), it.across.from};
    for (int64_t y = 0; y < it.down.to; ++y) {
      for (int64_t x = 0; x < it.across.to; ++x) put_sample(plane, y, x);
    }
  }
}

// A factor that is given beside a size may be so small that samples lie beyond the image.
bool leaves_image(const Axis& axis) {
  return axis.has_factor() &&
         (static_cast<double>(axis.to) - 0.5) / axis.factor > static_cast<double>(axis.from);
}

template <FilterAt kFilter>
Expectation expect_filtered(const Case& call) {
  const Tensor& input = call.tensors[0];
  const Resizing it = resizing_of(call);
  if (!it.fault.empty()) return refuse(it.fault);
  // With antialiasing, PyTorch copies any dtype that keeps its sizes.
  const bool is_copied =
      kFilter == antialiased && it.down.to == it.down.from && it.across.to == it.across.from;
  if (!is_image_dtype(input.dtype) && category(input.dtype) != Category::Float && !is_copied)
    return refuse(kIsImageDtype);
  return accept(resized(input, it))
      .computed_by([it](Evaluation& evaluation) { put_resized(kFilter, it, evaluation); })
      .in_steps(times(
          product(std::array{input.sizes[0], input.sizes[1], std::max(it.down.from, it.down.to),
                             std::max(it.across.from, it.across.to)}),
          16))
      .undefined_if(leaves_image(it.down) || leaves_image(it.across), kNoMeaning);
}

// The factor gives the size, and is often not its ratio.
Axis draw_axis(Draw& draw, int64_t from, int64_t most) {
  constexpr std::array kFactors{2.0, 1.0, 0.5, 1.5,     3.0, 4.0, 0.25,
                                1.1, 2.2, 0.7, 1.0 / 3, 0.1, 2.5, 8.0};
  const auto size = static_cast<double>(from);
  if (draw.rarely(2)) {
    const double factor = draw.one_of(kFactors);
    const auto to = static_cast<int64_t>(size * factor);
    if (to >= 1 && to <= most) return {from, to, factor};
  }
  const int64_t to = draw.is_exhaustive() ? draw.between(1, 4)
                     : draw.maybe(4)      ? draw.between(1, std::min<int64_t>(most, 5))
                                          : draw.between(1, std::min(most, 2 * from + 8));
  const double beyond =
      draw.rarely(2) && (static_cast<double>(to) / size) * size >= static_cast<double>(to) ? 0
                                                                                           : 0.25;
  return {from, to, (static_cast<double>(to) + beyond) / size};
}

void draw_resizing(Draw& draw) {
  const Schema& schema = *draw.call().schema;
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes_not_empty_at(4, {1, 2, 3});
  if (draw.is_exhaustive()) sizes[0] = std::min<int64_t>(sizes[0], 1);
  draw.lengthen(sizes, {2, 3});
  // RGB and RGBA have paths of their own.
  if (sizes[0] > 0 && product(sizes) < 1000 && draw.rarely(6)) sizes[1] = draw.between(3, 4);
  draw.tensor(schema.parameters[0].name,
              draw.breaking(kHasPixels) ? with_replaced(sizes, draw.between(1, 3), 0) : sizes);
  int64_t growth = draw.growth_left();
  std::array<Axis, 2> axes;
  for (const int64_t i : draw.rarely(2) ? Ints{1, 0} : Ints{0, 1}) {
    const int64_t from = sizes[2 + i];
    axes[i] =
        draw_axis(draw, from, std::min<int64_t>(from * std::max<int64_t>(growth, 1), 1 << 18));
    growth /= (axes[i].to + from - 1) / from;
  }
  if (sizes[0] > 0 && product(sizes) < 200 && draw.rarely(400))
    axes[0] = {sizes[2], 1 + 33'000 / wrapped(product(sizes) / sizes[2] / sizes[3]) / axes[1].to};
  if (schema.base != "upsample_nearest2d")
    draw.set("align_corners", Argument::of_bool(draw.maybe(3)));
  const bool has_factors = axes[0].has_factor() && draw.maybe();
  if (schema.overload != "vec" || !has_factors)
    draw.set("output_size", Ints{axes[0].to, axes[1].to});
  if (!has_factors) return;
  if (schema.overload == "vec") {
    return draw.set("scale_factors", Argument{.kind = Argument::Kind::Reals,
                                              .reals = {axes[0].factor, axes[1].factor}});
  }
  if (!draw.rarely(8)) draw.set("scales_h", Argument::of_real(axes[0].factor));
  if (!draw.rarely(8)) draw.set("scales_w", Argument::of_real(axes[1].factor));
}

Spec resizing(Spec spec) {
  spec.rules.insert(spec.rules.end(), {kHasFourDims, kHasPixels, kTwoSizes, kSizesPositive});
  if (spec.schema.overload == "vec")
    spec.rules.insert(spec.rules.end(), {kOneOfTwo, kTwoFactors, kFactorsGiveSizes});
  spec.draw = draw_resizing;
  spec.ranks = {4, 4};
  spec.scope = {.rank = 4, .size = 2};
  spec.out_rank = [](const Case&) { return int64_t{4}; };
  spec.also_breaks = {kResultSizeLimit};
  spec.can_grow = true;
  return spec;
}

template <FilterAt kFilter>
Spec filtering(const char* schema) {
  return resizing({.schema = schema,
                   .rules = {kIsImageDtype},
                   .expect = expect_filtered<kFilter>,
                   .computes = true,
                   .has_dtype = is_image_dtype,
                   .row_dims = [](const Case&, int64_t) { return Ints{2, 3}; }});
}

}  // namespace

std::vector<Spec> specs() {
  return {
      resizing({.schema = "aten::upsample_nearest2d.vec(Tensor input, SymInt[]? output_size, "
                          "float[]? scale_factors) -> Tensor",
                .expect = expect_nearest}),
      filtering<bilinear>("aten::upsample_bilinear2d.vec(Tensor input, SymInt[]? output_size, "
                          "bool align_corners, float[]? scale_factors) -> Tensor"),
      filtering<antialiased>(
          "aten::_upsample_bilinear2d_aa(Tensor self, SymInt[2] output_size, bool align_corners, "
          "float? scales_h=None, float? scales_w=None) -> Tensor"),
  };
}

}  // namespace stridewise::suite::specs::resampling
