// Draws how the inputs of a call lie in their storages, and what they hold.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Now and then makes inputs views, or has two share a storage. A valid call stays valid.
void draw_storages(Draw& draw, Case& call);

// Gives the data of a call that has its outs a fill: now and then, or always if it computes.
void draw_contents(Draw& draw, Case& call);

// Makes an input a view with gaps between its rows, along each dimension from `dim` outwards.
void pad_rows(Tensor& tensor, int64_t dim, int64_t step, int64_t gap);

}  // namespace stridewise::suite
