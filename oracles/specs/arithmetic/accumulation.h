// The dtype in which a sum, a mean or a product is taken, and its `dtype` argument.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/specs/arithmetic/dtypes.h"

namespace stridewise::suite::specs {

inline std::optional<Dtype> given_dtype(const Case& call) {
  if (call.is_none("dtype")) return std::nullopt;
  return static_cast<Dtype>(call.integer("dtype"));
}

inline Dtype widened(const Case& call) {
  const Dtype own = call.tensor("self").dtype;
  return given_dtype(call).value_or(is_whole(own) ? Dtype::Int64 : own);
}

// With no dtype given, PyTorch takes the out's. Nothing if that would lose a part of each term.
inline std::optional<Dtype> working_dtype(const Case& call, Dtype result) {
  const Dtype out = call.outs().front().dtype;
  if (out == result) return out;
  if (!can_cast(result, out)) return std::nullopt;
  if (given_dtype(call)) return result;
  return is_real(out) ? std::optional(out) : std::nullopt;
}

// Most often one that holds self's values.
inline void draw_given_dtype(Draw& draw, bool (*suits)(Dtype)) {
  if (!draw.rarely(5)) return;
  const Dtype dtype = draw.maybe(3) ? draw.dtype() : draw.data_dtype();
  if (suits(dtype) && (can_cast(draw.dtype(), dtype) || draw.maybe(4)))
    draw.set("dtype", static_cast<int64_t>(dtype));
}

}  // namespace stridewise::suite::specs
