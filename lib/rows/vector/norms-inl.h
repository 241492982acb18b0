// The passes of softmax and layer norm over floats.
// Included once for each instruction set, by vector_loops.cpp.

#include <numbers>

#include "copy/thresholds.h"
#include "rows/loops.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Rows that are much further on would leave the cache before their turn.
HWY_INLINE Index distance_to_next(const Rows& x) {
  return std::min(x.rows * x.row_step, 2 * kBufferBytes);
}

void find_greatest(const Rows& x, float* greatest) { fold_along<Maximizing<false>>(x, greatest); }

// For x of 0 or less, or NaN. It is within 3 + |x| / 16 ULP, and may be 0 where the result would be
// subnormal. With x = n ln 2 + r, that is 2^n times a minimax polynomial of r.
HWY_INLINE Floats exponential(Floats x) {
  // At -127 ln 2, the field below is 0. On x86, a maximum keeps a NaN in its second operand.
  const auto lowest = hn::Set(kFloats, -88);
  x = HWY_ARCH_X86 ? hn::Max(lowest, x) : hn::IfThenElse(hn::Lt(x, lowest), lowest, x);
  // Adding this rounds to a whole number, and leaves the exponent field of 2^n in the low bits.
  const auto rounder = hn::Set(kFloats, 0x1.8p23F + kFloatBias);
  const auto biased = hn::MulAdd(x, hn::Set(kFloats, std::numbers::log2e_v<float>), rounder);
  const auto power = hn::BitCast(
      kFloats, hn::ShiftLeft<kFloatMantissaBits>(hn::BitCast(Tag<kVectorBytes, 4>(), biased)));
  const auto n = hn::Sub(biased, rounder);
#if HWY_NATIVE_FMA
  const auto r = hn::NegMulAdd(n, hn::Set(kFloats, std::numbers::ln2_v<float>), x);
#else
  // The first part of ln 2 has so few bits that its product with n is exact.
  constexpr float kFirstPart = 0x1.62e4p-1F;  // NOLINT(modernize-use-std-numbers)
  const auto r = hn::NegMulAdd(n, hn::Set(kFloats, 0x1.7f7d1cp-20F),
                               hn::NegMulAdd(n, hn::Set(kFloats, kFirstPart), x));
#endif
  auto p = hn::MulAdd(hn::Set(kFloats, 0x1.0fa822p-7F), r, hn::Set(kFloats, 0x1.573a6cp-5F));
  p = hn::MulAdd(p, r, hn::Set(kFloats, 0x1.555a6cp-3F));
  p = hn::MulAdd(p, r, hn::Set(kFloats, 0x1.fffdc6p-2F));
  p = hn::MulAdd(p, r, hn::Set(kFloats, 0x1.fffff6p-1F));
  p = hn::MulAdd(p, r, hn::Set(kFloats, 1));
  return hn::Mul(p, power);
}

HWY_INLINE Floats put_exponential(const std::byte* from, Floats greatest, std::byte* to) {
  const Floats terms = exponential(hn::Sub(load(kFloats, from), greatest));
  store(terms, to);
  return terms;
}

// This pass computes the most, so it is the one that asks for the rows that come next.
void exponentiate(const Rows& rows, const float* greatest, const Rows& outs, float* totals) {
  const Rows x = rows;
  const Rows out = outs;
  const Index bytes = x.count * kFloatBytes;
  const Index ahead = distance_to_next(x);
  for (Index row = 0; row < x.rows; ++row) {
    const std::byte* const from = x[row];
    std::byte* const to = out[row];
    const auto most = hn::Set(kFloats, greatest[row]);
    auto total = hn::Zero(kFloats);
    Index at = 0;
    for (; at + 2 * kVectorBytes <= bytes; at += 2 * kVectorBytes) {
      prefetch(from + at, ahead);
      const auto first = put_exponential(from + at, most, to + at);
      const Index next = at + kVectorBytes;
      total = hn::Add(total, hn::Add(first, put_exponential(from + next, most, to + next)));
    }
    if (at + kVectorBytes <= bytes) {
      total = hn::Add(total, put_exponential(from + at, most, to + at));
      at += kVectorBytes;
    }
    if (at < bytes) {
      at = bytes - kVectorBytes;
      total = hn::Add(total, hn::IfThenZeroElse(repeated_lanes(x.count),
                                                put_exponential(from + at, most, to + at)));
    }
    totals[row] = Summing::total(totals[row], total);
  }
}

// The last vector is worked out first, since it goes back over the one before.
void scale(const Rows& rows, const float* factors) {
  const Rows x = rows;
  const Index last = x.count * kFloatBytes - kVectorBytes;
  for (Index row = 0; row < x.rows; ++row) {
    std::byte* const line = x[row];
    const auto factor = hn::Set(kFloats, factors[row]);
    const auto tail = hn::Mul(load(kFloats, line + last), factor);
    Index at = 0;
    for (; at + kVectorBytes < last; at += 2 * kVectorBytes) {
      store(hn::Mul(load(kFloats, line + at), factor), line + at);
      store(hn::Mul(load(kFloats, line + at + kVectorBytes), factor), line + at + kVectorBytes);
    }
    if (at < last) store(hn::Mul(load(kFloats, line + at), factor), line + at);
    store(tail, line + last);
  }
}

// Two folds in one pass.
struct Moments {
  Floats sum;
  Floats squares;
};

struct SummingMoments {
  static HWY_INLINE Moments start() { return {Summing::start(), Summing::start()}; }
  static HWY_INLINE Floats idle() { return Summing::start(); }
  static HWY_INLINE Moments join(Moments a, Moments b) {
    return {hn::Add(a.sum, b.sum), hn::Add(a.squares, b.squares)};
  }
  static HWY_INLINE Moments add(Moments fold, Floats terms) {
    return {hn::Add(fold.sum, terms), hn::MulAdd(terms, terms, fold.squares)};
  }
};

void add_moments(const Rows& rows, float* sums, float* squares) {
  const Rows x = rows;
  for (Index row = 0; row < x.rows; ++row) {
    const Moments fold = fold_row(SummingMoments(), x[row], x.count);
    sums[row] = Summing::total(sums[row], fold.sum);
    squares[row] = Summing::total(squares[row], fold.squares);
  }
}

struct SummingSquares : Summing {
  // An infinite mean less itself would be NaN, where the other terms make the fold infinite.
  HWY_INLINE Floats idle() const { return hn::IfThenElseZero(hn::IsFinite(mean), mean); }
  HWY_INLINE Floats add(Floats fold, Floats terms) const {
    const auto deviations = hn::Sub(terms, mean);
    return hn::MulAdd(deviations, deviations, fold);
  }

  Floats mean;
};

void add_squares(const Rows& rows, const float* means, float* totals) {
  const Rows x = rows;
  for (Index row = 0; row < x.rows; ++row) {
    const SummingSquares way{{}, hn::Set(kFloats, means[row])};
    totals[row] = Summing::total(totals[row], fold_row(way, x[row], x.count));
  }
}

struct Affine {
  const std::byte* weight;
  const std::byte* bias;
};

template <bool HasWeight, bool HasBias>
HWY_INLINE void normalize_vector(const std::byte* from, Floats mean, Floats rstd, Affine affine,
                                 std::byte* to, Index at) {
  auto y = hn::Mul(hn::Sub(load(kFloats, from + at), mean), rstd);
  if constexpr (HasWeight && HasBias) {
    y = hn::MulAdd(y, load(kFloats, affine.weight + at), load(kFloats, affine.bias + at));
  } else if constexpr (HasWeight) {
    y = hn::Mul(y, load(kFloats, affine.weight + at));
  } else if constexpr (HasBias) {
    y = hn::Add(y, load(kFloats, affine.bias + at));
  }
  store(y, to + at);
}

// While it writes these rows, it asks for those that come next.
template <bool HasWeight, bool HasBias>
void normalize_rows(const Rows& rows, const float* means, const float* rstds, Affine affine,
                    const Rows& outs) {
  const Rows x = rows;
  const Rows out = outs;
  const Index last = x.count * kFloatBytes - kVectorBytes;
  const Index ahead = distance_to_next(x);
  for (Index row = 0; row < x.rows; ++row) {
    const std::byte* const from = x[row];
    std::byte* const to = out[row];
    const auto mean = hn::Set(kFloats, means[row]);
    const auto rstd = hn::Set(kFloats, rstds[row]);
    Index at = 0;
    for (; at + kCacheLineBytes - kVectorBytes <= last; at += kCacheLineBytes) {
      prefetch(from + at, ahead);
      STRIDEWISE_UNROLL
      for (Index more = 0; more < kCacheLineBytes; more += kVectorBytes)
        normalize_vector<HasWeight, HasBias>(from, mean, rstd, affine, to, at + more);
    }
    for (; at < last + kVectorBytes; at += kVectorBytes)
      normalize_vector<HasWeight, HasBias>(from, mean, rstd, affine, to, std::min(at, last));
  }
}

void normalize(const Rows& x, const float* means, const float* rstds, const std::byte* weight,
               const std::byte* bias, const Rows& out) {
  const auto run =
      weight != nullptr
          ? (bias != nullptr ? normalize_rows<true, true> : normalize_rows<true, false>)
      : bias != nullptr ? normalize_rows<false, true>
                        : normalize_rows<false, false>;
  run(x, means, rstds, {weight, bias}, out);
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
