// The Fourier transform of real signals, and its inverse.
#include "oracles/draw/draw.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/signal/dft.h"

namespace stridewise::suite::specs::fourier {
namespace {

constexpr Rule kHasDim{"dim.count", "dim names at least one dimension"};
constexpr Rule kDimsDiffer{"dim.duplicate", "no dimension is named twice"};
constexpr Rule kHasPoints{"self.empty", "no dimension that is transformed is empty"};
constexpr Rule kKnownScale{"normalization.range",
                           "normalization is 0 (none), 1 (by the root of n) or 2 (by n)"};
constexpr Rule kIsSignal{"self.dtype", "self is float32 or float64"};
constexpr Rule kIsSpectrum{"self.dtype", "self is complex"};
constexpr Rule kLengthSuits{"last_dim_size.range",
                            "last_dim_size is 1 or more, and self has last_dim_size / 2 + 1 "
                            "elements along the last of dim"};

bool is_signal(Dtype dtype) { return dtype == Dtype::Float32 || dtype == Dtype::Float64; }
bool is_spectrum(Dtype dtype) { return is_complex(dtype) && has_arithmetic(dtype); }
Dtype spectrum_dtype(Dtype dtype) {
  return part_dtype(dtype) == Dtype::Float64 ? Dtype::Complex128 : Dtype::Complex64;
}
Dtype signal_dtype(Dtype dtype) { return part_dtype(spectrum_dtype(dtype)); }

// The transform of one block, and how far from it a kernel's may be. An FFT spreads the error of
// each stage over all the results, so that follows from the block's norm. A direct sum rounds once
// for each term.
class Transform {
 public:
  Transform(const Ints& sizes, int64_t normalization, const Arithmetic& arithmetic)
      : dft_(sizes),
        count_(static_cast<double>(product(sizes))),
        scale_(normalization == 0 ? 1 : 1 / (normalization == 1 ? std::sqrt(count_) : count_)),
        zero_(Interval::point(0, arithmetic)) {}

  void start() {
    block_.assign(static_cast<size_t>(count_), 0);
    zero_.origins = 0;
    largest_ = 0;
  }

  void set(int64_t place, const Complex& value, double weight) {
    zero_ = zero_.from(value.real).from(value.imaginary);
    block_[place] = {weight * value.real.low, weight * value.imaginary.low};
    largest_ =
        std::max({largest_, weight * value.real.magnitude(), weight * value.imaginary.magnitude()});
  }

  void run() {
    const FloatFormat& format = *zero_.arithmetic->format;
    // Bluestein's convolution has terms this large.
    is_known_ = 8 * largest_ * count_ * count_ < format.largest;
    size_ = 0;
    if (!is_known_ || largest_ == 0) return;
    double terms = 0;
    double sum = 0;
    double squares = 0;
    for (const std::complex<double> each : block_) {
      const double share = (std::fabs(each.real()) + std::fabs(each.imag())) / largest_;
      terms += share > 0 ? 1 : 0;
      sum += share;
      squares += std::norm(each / largest_);
    }
    const double by_stages = 6 * std::log2(4 * count_) * std::sqrt(count_ * squares);
    size_ = largest_ * (std::max(by_stages, (terms + 8) * sum) * scale_) +
            16 * count_ * format.least_normal / format.unit;
    dft_.apply(block_);
  }

  Complex at(int64_t place) const {
    return {bound(block_[place].real()), bound(block_[place].imag())};
  }

 private:
  Interval bound(double part) const {
    if (!is_known_) return zero_.unknown();
    return either_zero(loosened(zero_.with(part * scale_), 0.5, size_));
  }

  Dft dft_;
  double count_;
  double scale_;
  Interval zero_;  // with the origins of the block
  Signal block_;
  double largest_ = 0;
  double size_ = 0;  // the error is one rounding of this
  bool is_known_ = true;
};

// Reads self, and puts the result, block by block: those of the other dimensions, and then `dims`
// as they are listed. A line runs along the last of them.
struct Blocks {
  Blocks(const Ints& dims, int64_t line_length, Evaluation& evaluation) : length(line_length) {
    const Tensor& self = evaluation.call().tensor("self");
    Ints order = with_dims_last(self.rank(), dims);
    std::ranges::copy(dims, order.end() - std::ssize(dims));
    reader = evaluation.read(self, self.dtype, order);
    evaluation.set_order(0, order);
    for (const int64_t dim : dims) sizes.push_back(self.sizes[dim]);
    count = wrapped(self.numel() / product(sizes));
    sizes.back() = length;
    lines = wrapped(product(sizes) / length);
  }

  Reader reader;
  Ints sizes;  // of the real signal
  int64_t length;
  int64_t count = 0;
  int64_t lines = 0;
};

Transform transform_of(const Blocks& blocks, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  return {blocks.sizes, call.integer("normalization"),
          evaluation.arithmetic(call.tensors[0].dtype)};
}

void put_spectra(const Ints& dims, int64_t kept, Evaluation& evaluation) {
  Blocks blocks(dims, evaluation.call().tensors[0].sizes[dims.back()], evaluation);
  Transform transform = transform_of(blocks, evaluation);
  for (int64_t block = 0; block < blocks.count; ++block) {
    transform.start();
    for (int64_t place = 0; place < blocks.lines * blocks.length; ++place) {
      const Interval x = blocks.reader.next();
      transform.set(place, {x, x.with(0)}, 1);
    }
    transform.run();
    for (int64_t line = 0; line < blocks.lines; ++line) {
      for (int64_t k = 0; k < kept; ++k) evaluation.put(0, transform.at(line * blocks.length + k));
    }
  }
}

// The real part of the inverse transform, in which each frequency stands for its negative too.
void put_signals(const Ints& dims, Evaluation& evaluation) {
  Blocks blocks(dims, evaluation.call().integer("last_dim_size"), evaluation);
  Transform transform = transform_of(blocks, evaluation);
  for (int64_t block = 0; block < blocks.count; ++block) {
    transform.start();
    for (int64_t line = 0; line < blocks.lines; ++line) {
      for (int64_t k = 0; k <= blocks.length / 2; ++k) {
        transform.set(line * blocks.length + k, conjugate(blocks.reader.next_complex()),
                      k == 0 || 2 * k == blocks.length ? 1 : 2);
      }
    }
    transform.run();
    for (int64_t place = 0; place < blocks.lines * blocks.length; ++place)
      evaluation.put(0, transform.at(place).real);
  }
}

// A tensor of rank 0 has no dimension to transform.
std::optional<Ints> dims_of(const Case& call) {
  const int64_t rank = call.tensors[0].rank();
  return rank == 0 ? std::nullopt : wrap_dims(call.ints("dim"), rank);
}

std::string_view fault_of(const Case& call) {
  const std::optional<Ints> dims = dims_of(call);
  if (call.ints("dim").empty()) return kHasDim;
  if (!dims) return kDimInRange;
  if (has_duplicate(*dims)) return kDimsDiffer;
  if (std::ranges::any_of(*dims, [&](int64_t dim) { return call.tensors[0].sizes[dim] == 0; }))
    return kHasPoints;
  return call.integer("normalization") < 0 || call.integer("normalization") > 2 ? kKnownScale.name
                                                                                : "";
}

// Only PyTorch's public functions take a negative dim, and only some of its FFTs an empty batch.
Expectation accept_transform(const Case& call, int64_t last_size, Formula formula) {
  const Tensor& self = call.tensor("self");
  return accept(shape_of(with_replaced(self.sizes, dims_of(call)->back(), last_size)))
      .computed_by(std::move(formula))
      .in_steps(times(self.numel(), 128))
      .or_refuse_if(any_negative(call.ints("dim")), kDimInRange)
      .or_refuse_if(self.numel() == 0, kHasPoints);
}

Expectation expect_r2c(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (const auto fault = fault_of(call); !fault.empty()) return refuse(fault);
  // On a GPU, PyTorch takes 16-bit floats too.
  if (category(self.dtype) != Category::Float) return refuse(kIsSignal);
  const Ints dims = *dims_of(call);
  const int64_t length = self.sizes[dims.back()];
  const int64_t kept = call.integer("onesided") != 0 ? length / 2 + 1 : length;
  return accept_transform(call, kept,
                          [=](Evaluation& evaluation) { put_spectra(dims, kept, evaluation); });
}

Expectation expect_c2r(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (const auto fault = fault_of(call); !fault.empty()) return refuse(fault);
  if (!is_complex(self.dtype)) return refuse(kIsSpectrum);
  const Ints dims = *dims_of(call);
  const int64_t length = call.integer("last_dim_size");
  const int64_t excess = self.sizes[dims.back()] - (length / 2 + 1);
  if (length < 1 || excess < 0) return refuse(kLengthSuits);
  return accept_transform(call, length,
                          [=](Evaluation& evaluation) { put_signals(dims, evaluation); })
      .undefined_if(excess > 0, kLengthSuits);
}

// Gives the sizes of the real signal, and the last of dim.
std::pair<Ints, int64_t> draw_signal(Draw& draw) {
  draw.enumerate_two_orders();
  const int64_t rank = draw.rank();
  Ints dims = draw.rarely(2) ? Ints{rank - 1} : draw.permutation(rank);
  dims.resize(draw.between(1, std::min<int64_t>(std::ssize(dims), draw.is_exhaustive() ? 2 : 4)));
  Ints sizes = draw.sizes_not_empty_at(rank, dims);
  draw.lengthen(sizes, dims);
  // Each small prime has a butterfly of its own.
  if (product(sizes) < 50 && draw.rarely(3)) sizes[dims.back()] = draw.between(1, 64);
  draw.set("dim", draw.rarely(3) ? draw.either_sign(dims, rank) : dims);
  draw.set("normalization", draw.between(0, 2));
  return {sizes, dims.back()};
}

void draw_r2c(Draw& draw) {
  draw.tensor("self", draw_signal(draw).first);
  draw.set("onesided", Argument::of_bool(!draw.maybe(3)));
}

void draw_c2r(Draw& draw) {
  const auto [sizes, last] = draw_signal(draw);
  draw.tensor("self", with_replaced(sizes, last, sizes[last] / 2 + 1));
  draw.set("last_dim_size", sizes[last]);
}

Spec transforming(Spec spec) {
  spec.rules.insert(spec.rules.end(), {kHasDim, kDimInRange, kDimsDiffer, kHasPoints, kKnownScale});
  spec.ranks = {.min = 1};
  spec.scope = {.rank = 2, .size = 5};
  spec.deep_scope = {.rank = 3, .size = 5};
  spec.computes = true;
  spec.row_dims = [](const Case& call, int64_t) { return dims_of(call).value_or(Ints{}); };
  return spec;
}

}  // namespace

std::vector<Spec> specs() {
  return {
      transforming({.schema = "aten::_fft_r2c(Tensor self, int[] dim, int normalization, "
                              "bool onesided) -> Tensor",
                    .rules = {kIsSignal},
                    .expect = expect_r2c,
                    .draw = draw_r2c,
                    .has_dtype = is_signal,
                    .out_dtype = spectrum_dtype,
                    // Beside a narrower input the out counts as misaligned, which few targets take.
                    .lacks = {"adjacent"}}),
      transforming({.schema = "aten::_fft_c2r(Tensor self, int[] dim, int normalization, "
                              "SymInt last_dim_size) -> Tensor",
                    .rules = {kIsSpectrum, kLengthSuits},
                    .expect = expect_c2r,
                    .draw = draw_c2r,
                    .has_dtype = is_spectrum,
                    .out_dtype = signal_dtype}),
  };
}

}  // namespace stridewise::suite::specs::fourier
