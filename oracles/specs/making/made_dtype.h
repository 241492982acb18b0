// The `dtype` argument of an operator that makes or converts a tensor, which its out follows.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/specs/arithmetic/accumulation.h"

namespace stridewise::suite::specs {

inline constexpr Rule kNoNegativeSize{"size.negative", "each of size is 0 or more"};

// What `expect(dtype)` says of the dtype that the call asks for, or else of the `inferred` one.
template <class Expect>
Expectation in_made_dtype(const Case& call, Dtype inferred, Expect expect) {
  const Dtype dtype = given_dtype(call).value_or(inferred);
  if (category(dtype) == Category::Unknown) return refuse(kTensorDtype);
  return expect(dtype).of_dtype(dtype);
}

// Asks for `dtype`, though not always where it would be inferred.
inline void ask_for(Draw& draw, Dtype dtype, Dtype inferred) {
  if (dtype != inferred || draw.rarely(2)) draw.set("dtype", static_cast<int64_t>(dtype));
}

// Now and then they are past the count at which a thread pool shares the work out.
inline Ints draw_made_sizes(Draw& draw, uint32_t odds_of_many) {
  const int64_t rank = draw.rank();
  Ints sizes = draw.sizes(rank);
  const Wide count = product(sizes);
  if (rank == 0 || count == 0 || count > 256 || !draw.rarely(odds_of_many)) return sizes;
  const int64_t wanted = draw.maybe(6) ? draw.between(33'000, 49'000) : draw.between(1000, 9000);
  sizes[draw.dim(rank)] *= wanted / wrapped(count);
  return sizes;
}

}  // namespace stridewise::suite::specs
