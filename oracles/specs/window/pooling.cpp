// Two-dimensional pooling: the mean or the greatest of each window, and the gradient of the
// greatest.
#include "oracles/case/values.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/window/draw_axes.h"
#include "oracles/specs/window/pooling_windows.h"

namespace stridewise::suite::specs::pooling {
namespace {

constexpr Rule kSelfIsReal{"self.dtype", "self is of an integer or a floating-point dtype"};
constexpr Rule kSelfHasMean{"self.dtype", "self is int64, or of a floating-point dtype"};
constexpr Rule kNonzeroDivisor{"divisor_override.zero", "divisor_override is not 0"};
constexpr Rule kTwoSizes{"output_size.length", "output_size has two entries"};
constexpr Rule kNoNegativeSize{"output_size.range", "output_size is 0 or more"};
constexpr Rule kPlanesHavePixels{"self.empty", "self has pixels"};
constexpr Rule kGradientSuits{"grad_output.sizes", "grad_output has the sizes of the pooled self"};
constexpr Rule kOneDtype{"grad_output.dtype", "grad_output has the dtype of self"};
constexpr Rule kIndicesSuit{"indices.sizes", "indices has the sizes of the pooled self"};
constexpr Rule kIndicesAreInt64{"indices.dtype", "indices is int64"};
constexpr Rule kIndicesInPlane{"indices.range", "each of indices is a place in a plane of self"};

int64_t area_of(const Tensor& image) {
  return image.rank() < 2 ? 0 : wrapped(product(std::span(image.sizes).last(2)));
}

// The places in a plane that the window at (row, column) takes in.
void list_places(const Windows& windows, int64_t row, int64_t column, Ints& places) {
  const auto& [down, across] = windows;
  const Range rows = down.taps_inside(row);
  const Range columns = across.taps_inside(column);
  places.clear();
  for (int64_t i = rows.first; i < rows.end; ++i) {
    for (int64_t j = columns.first; j < columns.end; ++j)
      places.push_back(wrapped(down.position(row, i) * across.size + across.position(column, j)));
  }
}

// Calls `visit(plane, row, column)` for each element of a result that pools self.
template <class Visit>
void for_each_window(Evaluation& evaluation, Wide height, Wide width, Visit visit) {
  const Tensor& self = evaluation.call().tensor("self");
  Reader reader = evaluation.read(self, self.dtype);
  for (Wide left = self.numel(); left > 0; left -= area_of(self)) {
    const Row plane = reader.next_row(area_of(self));
    for (int64_t row = 0; row < height; ++row) {
      for (int64_t column = 0; column < width; ++column) visit(plane, row, column);
    }
  }
}

// Not a rule: PyTorch works out a window's extent in int32.
constexpr std::string_view kExtentFits = "dilation.extent";

bool is_too_long(const Windows& windows) {
  return std::max(windows[0].extent(), windows[1].extent()) > INT32_MAX;
}

Expectation accept_pooled(const Case& call, void (*put)(const Windows&, Evaluation&)) {
  const Windows windows = windows_of(call);
  const Shape sizes = pooled_sizes(call.tensor("self"), windows[0].windows, windows[1].windows);
  Wide steps = product(sizes);
  for (const Axis& axis : windows) steps = times(steps, std::min<Wide>(axis.taps, axis.size));
  return accept_each(call.schema->out_count, [&](int64_t) { return Result{sizes}; })
      .computed_by([windows, put](Evaluation& evaluation) { put(windows, evaluation); })
      .in_steps(steps)
      .or_refuse_if(is_too_long(windows), kExtentFits);
}

// Any of the greatest is right. A window of nothing but padding has no place to name.
void put_maxima(const Windows& windows, Evaluation& evaluation) {
  Ints places;
  std::vector<Interval> ties;
  const auto put = [&](Row plane, int64_t row, int64_t column) {
    const Arithmetic& arithmetic = *plane.arithmetic;
    list_places(windows, row, column, places);
    if (places.empty()) {
      evaluation.put(0, is_integer(arithmetic.dtype)
                            ? Interval::integer(wrapped(lowest(arithmetic.dtype)), arithmetic)
                            : Interval::point(-kInfinity, arithmetic));
      return evaluation.put(1, Interval::anything(kIndexArithmetic));
    }
    Interval most = plane[places[0]];
    for (const int64_t place : places) most = max(most, plane[place]);
    ties.clear();
    for (const int64_t place : places) {
      const Interval is_tied = is_nan(plane[place]) | equal(plane[place], most);
      if (is_tied.whole != 0 || is_tied.may_be_nan)
        ties.push_back(Interval::integer(place, kIndexArithmetic).from(most));
    }
    evaluation.put(0, most);
    evaluation.put_one_of(1, ties);
  };
  for_each_window(evaluation, windows[0].windows, windows[1].windows, put);
}

Expectation expect_max_pool(const Case& call) {
  if (const auto fault = windows_fault(call); !fault.empty()) return refuse(fault);
  const Dtype dtype = call.tensor("self").dtype;
  if (is_bool(dtype) || is_complex(dtype)) return refuse(kSelfIsReal);
  return accept_pooled(call, put_maxima);
}

// A kernel may add a mean to an out that it has cleared, which takes the sign from a zero.
Interval onto_zero(const Interval& mean) { return either_zero(stored(mean)); }

// With count_include_pad the padding counts, but not what ceil_mode adds beyond it.
int64_t counted_taps(Axis axis, int64_t window, bool counts_padding) {
  if (counts_padding) axis.size += 2 * Wide{std::exchange(axis.padding, 0)};
  const Range taps = axis.taps_inside(window);
  return taps.end - taps.first;
}

void put_means(const Windows& windows, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const bool counts_padding = call.integer("count_include_pad") != 0;
  const Argument& given = call.argument("divisor_override");
  Ints places;
  const auto put = [&](Row plane, int64_t row, int64_t column) {
    const int64_t divisor = given.kind != Argument::Kind::None
                                ? given.integer
                                : counted_taps(windows[0], row, counts_padding) *
                                      counted_taps(windows[1], column, counts_padding);
    list_places(windows, row, column, places);
    Total total(*plane.arithmetic, std::abs(std::max(divisor, -INT64_MAX)));
    for (const int64_t place : places) total.add(plane[place]);
    if (is_integer(plane.arithmetic->dtype))
      return evaluation.put(0, total.value() / Interval::integer(divisor, *plane.arithmetic));
    evaluation.put(0, onto_zero(divisor < 0 ? -total.mean() : total.mean()));
  };
  for_each_window(evaluation, windows[0].windows, windows[1].windows, put);
}

bool has_mean(Dtype dtype) { return is_float(dtype) || dtype == Dtype::Int64; }

Expectation expect_avg_pool(const Case& call) {
  if (const auto fault = windows_fault(call); !fault.empty()) return refuse(fault);
  if (call.argument("divisor_override") == Argument::of_int(0)) return refuse(kNonzeroDivisor);
  if (!has_mean(call.tensor("self").dtype)) return refuse(kSelfHasMean);
  return accept_pooled(call, put_means);
}

// The positions that touch one of `parts` equal parts of `size`.
Range part_of(int64_t size, int64_t part, int64_t parts) {
  return {part * size / parts, ((part + 1) * size + parts - 1) / parts};
}

void put_adaptive_means(Evaluation& evaluation) {
  const auto pixels = std::span(evaluation.call().tensor("self").sizes).last(2);
  const Ints& parts = evaluation.call().ints("output_size");
  for_each_window(evaluation, parts[0], parts[1], [&](Row plane, int64_t row, int64_t column) {
    const Range rows = part_of(pixels[0], row, parts[0]);
    const Range columns = part_of(pixels[1], column, parts[1]);
    Total total(*plane.arithmetic, (rows.end - rows.first) * (columns.end - columns.first));
    for (int64_t i = rows.first; i < rows.end; ++i) {
      for (int64_t j = columns.first; j < columns.end; ++j) total.add(plane[i * pixels[1] + j]);
    }
    evaluation.put(0, onto_zero(total.mean()));
  });
}

Expectation expect_adaptive(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Ints& parts = call.ints("output_size");
  if (self.rank() < 3 || self.rank() > 4) return refuse(kIsImage);
  if (area_of(self) == 0) return refuse(kPlanesHavePixels);
  if (parts.size() != 2) return refuse(kTwoSizes);
  if (any_negative(parts)) return refuse(kNoNegativeSize);
  const Shape sizes = pooled_sizes(self, parts[0], parts[1]);
  if (category(self.dtype) != Category::Float && product(sizes) > 0) return refuse(kSelfIsFloat);
  const auto pixels = std::span(self.sizes).last(2);
  return accept(sizes)
      .computed_by(put_adaptive_means)
      .in_steps(
          product(pooled_sizes(self, Wide{pixels[0]} + parts[0], Wide{pixels[1]} + parts[1])));
}

bool takes_in(const Axis& axis, int64_t window, int64_t position) {
  const Wide distance = position - axis.position(window, 0);
  return distance >= 0 && distance < axis.extent() && distance % axis.dilation == 0;
}

// Each gradient goes to the place that its index names. No pooling gives an index outside its own
// window, and a kernel that looks only at the windows over a place passes such a gradient over.
void put_max_gradient(const Windows& windows, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const Tensor& self = call.tensor("self");
  const auto& [down, across] = windows;
  const int64_t width = self.sizes.back();
  Reader gradients = evaluation.read(call.tensor("grad_output"), self.dtype);
  const Tensor& indices = call.tensor("indices");
  int64_t position = 0;
  std::vector<Total> totals;
  for (Wide left = self.numel(); left > 0; left -= area_of(self)) {
    totals.assign(area_of(self), Total(evaluation.arithmetic(self.dtype), 0));
    for (int64_t row = 0; row < down.windows; ++row) {
      for (int64_t column = 0; column < across.windows; ++column) {
        const Interval gradient = gradients.next();
        const int64_t place = index_at(indices, position++, area_of(self));
        const bool is_own =
            takes_in(down, row, place / width) && takes_in(across, column, place % width);
        totals[place].add(is_own ? gradient : either(gradient, gradient.with(0)));
      }
    }
    for (const Total& total : totals) evaluation.put(0, total.value());
  }
}

Expectation expect_max_gradient(const Case& call) {
  if (const auto fault = windows_fault(call); !fault.empty()) return refuse(fault);
  const Tensor& self = call.tensor("self");
  const Tensor& gradient = call.tensor("grad_output");
  const Tensor& indices = call.tensor("indices");
  const Windows windows = windows_of(call);
  const Shape pooled = pooled_sizes(self, windows[0].windows, windows[1].windows);
  if (shape_of(gradient.sizes) != pooled) return refuse(kGradientSuits);
  if (shape_of(indices.sizes) != pooled) return refuse(kIndicesSuit);
  if (gradient.dtype != self.dtype) return refuse(kOneDtype);
  if (category(self.dtype) != Category::Float) return refuse(kSelfIsFloat);
  if (indices.dtype != Dtype::Int64) return refuse(kIndicesAreInt64);
  const auto is_outside = [&](int64_t place) { return place < -1 || place >= area_of(self); };
  if (indices.numel() > 0 && std::ranges::any_of(indices.values, is_outside))
    return refuse(kIndicesInPlane);
  // PyTorch's CPU kernel takes -1 for no place at all.
  return accept(shape_of(self.sizes))
      .computed_by([windows](Evaluation& evaluation) { put_max_gradient(windows, evaluation); })
      .in_steps(times(area_of(self), sizeof(Total)))
      .or_refuse_if(is_too_long(windows), kExtentFits)
      .undefined_if(contains(indices.values, -1), kNoMeaning);
}

void draw_avg_pool(Draw& draw) {
  draw_windows(draw);
  draw.set("count_include_pad", Argument::of_bool(!draw.maybe()));
  if (draw.rarely(5)) draw.set("divisor_override", draw.one_of({1, 2, 3, 7, 100, -1, -3}));
}

void draw_adaptive(Draw& draw) {
  const int64_t rank = draw.rank();
  const Ints sizes = draw_image(draw, rank, 2, ascending(rank - 2));
  Ints parts;
  for (const int64_t size : std::span(sizes).last(2))
    parts.push_back(draw.rarely(4)   ? 1
                    : draw.rarely(6) ? draw.between(1, 9)
                                     : draw.size_like(size));
  draw.tensor("self", sizes);
  draw.set("output_size", std::move(parts));
}

// Each index lies in its own window. Where they are too many to write out, there is one window.
void draw_max_gradient(Draw& draw) {
  constexpr int64_t kMostIndices = 1500;
  if (draw.breaking(kSelfIsFloat)) draw.settle(Dtype::Int64);
  draw_windows(draw);
  Case& call = draw.call();
  const Tensor self = call.tensor("self");
  Windows windows = windows_of(call);
  if (product(pooled_sizes(self, windows[0].windows, windows[1].windows)) > kMostIndices) {
    draw.set("kernel_size", Ints(self.sizes.end() - 2, self.sizes.end()));
    draw.set("padding", Ints{0});
    draw.set("dilation", Ints{1});
    windows = windows_of(call);
  }
  const Shape pooled = pooled_sizes(self, windows[0].windows, windows[1].windows);
  const Ints sizes(pooled.begin(), pooled.end());
  draw.tensor("grad_output", sizes);
  draw.tensor("indices", sizes);
  Tensor& indices = call.tensors.back();
  indices.dtype = Dtype::Int64;
  indices.offset_bytes -= indices.offset_bytes % element_bytes(Dtype::Int64);
  const Fill fill{Fill::Random, draw.is_exhaustive() ? 0 : draw.between(0, kMostDrawnSeed)};
  if (indices.numel() > kMostIndices) indices.fill = fill;
  Ints places;
  for (int64_t at = 0; !indices.fill && at < indices.numel(); ++at) {
    list_places(windows, at / sizes.back() % wrapped(windows[0].windows), at % sizes.back(),
                places);
    indices.values.push_back(places.empty() ? 0 : places[fill.index(at, std::ssize(places))]);
  }
}

Spec pooling(Spec spec, const std::vector<Rule>& rules) {
  spec.rules.insert(spec.rules.begin(), rules.begin(), rules.end());
  spec.ranks = {3, 4};
  spec.scope = spec.deep_scope = {.rank = 4, .size = 3};
  spec.computes = true;
  if (spec.also_breaks.empty()) spec.lacks = {kResultSizeLimit};
  spec.row_dims = [](const Case& call, int64_t input) {
    const int64_t rank = call.tensors[input].rank();
    return Ints{rank - 2, rank - 1};
  };
  return spec;
}

}  // namespace

std::vector<Spec> specs() {
  return {
      pooling({.schema = "aten::max_pool2d_with_indices(Tensor self, int[2] kernel_size, "
                         "int[2] stride=[], int[2] padding=[0,0], int[2] dilation=[1,1], "
                         "bool ceil_mode=False) -> (Tensor, Tensor)",
               .rules = {kSelfIsReal},
               .expect = expect_max_pool,
               .draw = draw_windows,
               .has_dtype = is_real_number,
               .fixed_dtypes = {std::nullopt, Dtype::Int64}},
              window_rules(true)),
      pooling(
          {.schema = Schema("aten::max_pool2d_with_indices_backward(Tensor grad_output, "
                            "Tensor self, int[2] kernel_size, int[2] stride, int[2] padding, "
                            "int[2] dilation, bool ceil_mode, Tensor indices) -> Tensor")
                         .with_outs_as("grad_input"),
           .rules = {kGradientSuits, kIndicesSuit, kOneDtype, kSelfIsFloat, kIndicesAreInt64,
                     kIndicesInPlane},
           .expect = expect_max_gradient,
           .draw = draw_max_gradient,
           .index_bound = [](const Case& call, int64_t) { return area_of(call.tensor("self")); },
           .has_dtype = is_float},
          window_rules(true)),
      pooling({.schema = "aten::avg_pool2d(Tensor self, int[2] kernel_size, int[2] stride=[], "
                         "int[2] padding=[0,0], bool ceil_mode=False, bool count_include_pad=True, "
                         "int? divisor_override=None) -> Tensor",
               .rules = {kNonzeroDivisor, kSelfHasMean},
               .expect = expect_avg_pool,
               .draw = draw_avg_pool,
               .has_dtype = has_mean},
              window_rules(false)),
      pooling({.schema = "aten::_adaptive_avg_pool2d(Tensor self, SymInt[2] output_size) -> Tensor",
               .expect = expect_adaptive,
               .draw = draw_adaptive,
               .also_breaks = {kResultSizeLimit},
               .has_dtype = is_float},
              {kIsImage, kPlanesHavePixels, kTwoSizes, kNoNegativeSize, kSelfIsFloat}),
  };
}

}  // namespace stridewise::suite::specs::pooling
