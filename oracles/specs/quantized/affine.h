// Affine quantization: an integer q stands for the number (q - zero_point) * scale.
#pragma once

#include "oracles/interval/functions.h"
#include "oracles/interval/logic.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"

namespace stridewise::suite::specs {

inline constexpr std::array kQuantizedDtypes{Dtype::Int8, Dtype::UInt8, Dtype::Int16, Dtype::Int32,
                                             Dtype::UInt16};

inline bool is_quantized(Dtype dtype) { return contains(kQuantizedDtypes, dtype); }
inline bool is_quantizable(Dtype dtype) { return is_float(dtype) && dtype != Dtype::Float64; }

// PyTorch quantizes to these too, but the suite has no arithmetic for them.
inline bool is_float8(Dtype dtype) {
  return category(dtype) == Category::Float && !has_arithmetic(dtype);
}

inline constexpr Rule kInputIsQuantizable{"input.dtype", "input is float32, float16 or bfloat16"};
inline constexpr Rule kDtypeIsQuantized{"dtype.kind",
                                        "dtype is int8, uint8, int16, uint16 or int32"};
inline constexpr Rule kRangeFits{"quant_min.limit", "dtype holds quant_min and quant_max"};

inline Dtype dtype_argument(const Case& call, std::string_view name, Dtype otherwise = {}) {
  return call.is_none(name) ? otherwise : static_cast<Dtype>(call.integer(name));
}

inline Expectation without_meaning(const Ints& sizes, Dtype dtype) {
  return accept(shape_of(sizes)).of_dtype(dtype).undefined_if(true, kNoMeaning);
}

// The integers that quantizing may give.
struct QuantRange {
  int64_t min;
  int64_t max;

  static QuantRange of(Dtype dtype) { return {wrapped(lowest(dtype)), wrapped(highest(dtype))}; }
  static QuantRange of(const Case& call, const std::string& prefix = "") {
    return {call.integer(prefix + "quant_min"), call.integer(prefix + "quant_max")};
  }

  bool fits(Dtype dtype) const { return min >= lowest(dtype) && max <= highest(dtype); }
  bool holds(Wide value) const { return value >= min && value <= max; }
  bool operator==(const QuantRange&) const = default;
};

// x / scale, or x times the reciprocal of scale. It is one value only where both are exact.
inline Interval descaled(const Interval& x, const Interval& scale) {
  return either(quotient(x, scale), x * quotient(scale.with(1), scale));
}

// The whole numbers in `x`, brought into `range`, as a result of the integer arithmetic `to`. As in
// any conversion, a NaN may give anything, and so may an end that rounds to outside the dtype.
inline Interval saturated(const Interval& x, QuantRange range, const Arithmetic& to) {
  const Interval held =
      min(max(x, x.with(static_cast<double>(range.min))), x.with(static_cast<double>(range.max)));
  const double low = std::ceil(held.low);
  const double high = std::floor(held.high);
  const QuantRange all = QuantRange::of(to.dtype);
  if (held.may_be_nan || low > high || low < static_cast<double>(all.min) ||
      high > static_cast<double>(all.max))
    return Interval::anything(to).from(x);
  Interval result = Interval::integer(static_cast<int64_t>(low), to).from(x);
  if (result.is_exact()) result.high = high - low;
  return result;
}

}  // namespace stridewise::suite::specs
