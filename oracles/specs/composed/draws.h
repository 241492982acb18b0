// Draws the sizes and arguments of a composed operator.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/specs/composed/definition.h"

namespace stridewise::suite::specs::composed {

// How many dimensions `...` has at most in a drawn call.
constexpr int64_t kMostLeading = 4;

void draw_call(const Definition& definition, const Registry& registry, Draw& draw);

}  // namespace stridewise::suite::specs::composed
