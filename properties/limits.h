// Cases with large tensors, derived from any spec: at the limits of narrow counters, above the
// thresholds of fast paths, and with every value that a conversion may get wrong.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// A valid case at a position of an endless run. Most have some thousands of elements, a quarter a
// size or a product of sizes at 2^15 or 2^16, and one in 96 one at 2^24. Nothing if the draws
// found none within `most_bytes`.
std::optional<Case> limit_case(const Spec& spec, int64_t position, uint64_t seed,
                               const DrawOptions& options, int64_t most_bytes);

constexpr int64_t kLargeCasesPerOperator = 4;

// A valid case in the target's narrowest dtype that reads or writes past element 2^31 of a tensor.
// Those at even positions write there if the operator can, and those at odd ones read. Nothing if
// the draws found none within `most_bytes`.
std::optional<Case> large_case(const Spec& spec, int64_t position, uint64_t seed,
                               const DrawOptions& options, int64_t most_bytes);

}  // namespace stridewise::suite
