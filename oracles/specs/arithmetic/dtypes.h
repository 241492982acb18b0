// The dtypes that operators compute in.
#pragma once

#include "oracles/spec/expectation.h"
#include "oracles/specs/promotion.h"

namespace stridewise::suite::specs {

inline bool is_bool(Dtype dtype) { return dtype == Dtype::Bool; }
inline bool is_complex(Dtype dtype) { return category(dtype) == Category::Complex; }
inline bool is_whole(Dtype dtype) { return is_integer(dtype) || is_bool(dtype); }
inline bool is_not_whole(Dtype dtype) { return !is_whole(dtype); }
inline bool is_float(Dtype dtype) {
  return category(dtype) == Category::Float && has_arithmetic(dtype);
}
inline bool is_real(Dtype dtype) { return is_whole(dtype) || is_float(dtype); }
inline bool is_real_number(Dtype dtype) { return is_real(dtype) && !is_bool(dtype); }
inline bool is_number(Dtype dtype) { return has_arithmetic(dtype) && !is_bool(dtype); }

inline constexpr Rule kSelfIsFloat{"self.dtype", "self is of a floating-point dtype"};

// Not a rule: PyTorch refuses such a Scalar in some operators, and wraps it around in others.
inline constexpr std::string_view kScalarFits = "scalar.range";

inline bool fits(const Argument& scalar, Dtype dtype) {
  const bool is_real = scalar.kind == Argument::Kind::Real;
  if (is_bool(dtype) || scalar.kind == Argument::Kind::None) return true;
  if (!is_integer(dtype)) {
    const double value = is_real ? scalar.real : static_cast<double>(scalar.integer);
    return !std::isfinite(value) || std::fabs(value) <= largest_finite(dtype);
  }
  if (!is_real) return scalar.integer >= lowest(dtype) && scalar.integer <= highest(dtype);
  const double most = std::min(static_cast<double>(highest(dtype)), 0x1p62);
  return scalar.real >= static_cast<double>(lowest(dtype)) && scalar.real <= most;
}

}  // namespace stridewise::suite::specs
