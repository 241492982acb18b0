// Whether what a call writes shares memory with its other tensors.
#pragma once

#include "oracles/case/case.h"

namespace stridewise::suite {

// Whether any out shares bytes with another tensor, when each out is `out_bytes[i]` long.
bool outs_overlap(const Case& call, std::span<const Wide> out_bytes);

// Harmless: another input is the written tensor itself, or lies between its elements. Few kernels
// can tell that from harm.
enum class InPlaceOverlap { None, Harmless, Harmful };

// Views of more elements than this, together, are taken to overlap if they may.
constexpr Wide kMostListedElements = 1 << 20;

// The inputs must be well-formed.
InPlaceOverlap in_place_overlap(const Case& call);

}  // namespace stridewise::suite
