// How a kernel is taken to compute: in which type, and with which liberties.
#pragma once

#include "oracles/interval/float_format.h"

namespace stridewise::suite {

// The default is float32 for data of up to 32 bits and float64 for float64, with a stable formula.
// The others serve leniencies, and explain wrong results.
struct Manner {
  const FloatFormat* intermediates = nullptr;  // where that is narrower than the default
  bool keeps_dtype = false;                    // the intermediates are of the data's own dtype
  bool cuts_factors = false;                   // to TF32, in a sum of products
  bool cancels = false;                        // as E[x^2] - E[x]^2 and exp(x) - 1 do
  bool flushes_inputs = false;                 // a subnormal input counts as 0, except in float64
  bool varies = false;                         // from one call to the next, within the bound
  bool scales_terms = false;                   // by a factor that belongs after their sum

  // It follows the one kernel that adds from first to last and rounds each step to nearest. Such a
  // kernel may do integers in floating point.
  bool simulates = false;
  bool keeps_inputs = false;  // that kernel does not round them to the type of its intermediates

  bool loses_first_term = false;
  int64_t loses_tail_of = 0;  // the terms after the last whole block of so many; 1 for the last one

  bool operator==(const Manner&) const = default;
};

// A manner, as it applies to data of one dtype.
struct Arithmetic {
  Arithmetic(Dtype data, const Manner& how) : dtype(data), manner(&how) {
    const bool is_whole = data == Dtype::Bool || is_integer(data);
    if (data == Dtype::Bool || (is_whole && !how.simulates)) return;
    format = is_whole || format_of(data).bits > kFloat32.bits ? &kFloat64 : &kFloat32;
    if (how.keeps_dtype) format = &format_of(data);
    if (how.intermediates != nullptr && how.intermediates->bits < format->bits)
      format = how.intermediates;
  }

  Dtype dtype;
  const Manner* manner;
  const FloatFormat* format =
      nullptr;  // none for integers and bools, which are exact and wrap around
};

inline constexpr Manner kUsualManner;
inline const Arithmetic kBoolArithmetic{Dtype::Bool, kUsualManner};
inline const Arithmetic kIndexArithmetic{Dtype::Int64, kUsualManner};

}  // namespace stridewise::suite
